package logistic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

func fit(t *testing.T, job plugintest.Job) (m model) {
	t.Helper()
	job.Algorithm = Plugin
	plugintest.Run(t, job).Decode(t, &m)
	return m
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Max(math.Abs(want), 1e-3)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The answers are scikit-learn's.
func TestPublicData(t *testing.T) {
	for _, test := range []struct {
		file, l2        string
		loss, intercept float64
		weights         []float64
	}{
		{"public/wdbc.csv", "0.01", 0.0728333, -23.24835, []float64{0.118165, 0.105877, 0.0166385}},
		{"guagua/lr", "0", 0.0931576, 14.752147, []float64{1.253583, -2.002673}},
	} {
		for _, workers := range []int{1, 2, 7} {
			m := fit(t, plugintest.Job{Inputs: []string{testenv.Data(t, test.file)}, Workers: workers, Settings: plugins.Settings{l2.Key: test.l2}})
			wantNear(t, "the loss", m.Loss, test.loss, 1e-6)
			wantNear(t, "the intercept", m.Intercept, test.intercept, 1e-6)
			for j, weight := range test.weights {
				wantNear(t, "a weight", m.Weights[j], weight, 1e-5)
			}
		}
	}
	m := fit(t, plugintest.Job{Inputs: []string{testenv.Data(t, "public/wdbc.csv")}})
	if m.Converged || !strings.Contains(m.Note, "separable") {
		t.Errorf("without a penalty: %+v", m)
	}
}

// With one feature of two values, the best model gives each value its own
// share of the classes: here 1 in 4 at the lower, and 4 in 5 at the higher.
func TestAgainstTheClosedForm(t *testing.T) {
	const text = "time,constant,answer\n" +
		"1700000000,5,no\n1700000000,5,no\n1700000000,5,no\n1700000000,5,yes\n" +
		"1700000010,5,no\n1700000010,5,yes\n1700000010,5,yes\n1700000010,5,yes\n1700000010,5,yes\n"
	m := fit(t, plugintest.Job{Input: text, Workers: 12})
	wantNear(t, "the weight", m.Weights[0], math.Log(12)/10, 1e-7)
	wantNear(t, "the lower margin", m.Intercept+m.Weights[0]*1700000000, -math.Log(3), 1e-6)
	wantNear(t, "the loss", m.Loss, -(3*math.Log(0.75)+math.Log(0.25)+math.Log(0.2)+4*math.Log(0.8))/9, 1e-12)
	if m.Weights[1] != 0 || m.Rows != 9 || !m.Converged || fmt.Sprint(m.Classes, m.Features, m.Label) != "[no yes] [time constant]answer" {
		t.Errorf("got %+v", m)
	}
}

// At the minimum, the residuals are orthogonal to every feature. The table is
// long enough for the Hessian to be sampled, and awkward in several ways.
func TestTheGradientVanishesOnAwkwardColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var rows [][]float64
	for range 12_000 {
		a, b, rare := random.NormFloat64(), random.NormFloat64(), float64(random.IntN(300)/299)
		row := []float64{a, 2 * a, a + 1e-3*b, 1e6 * math.Exp(random.NormFloat64()), rare, 1, 0}
		if random.Float64() < 1/(1+math.Exp(2-a-b-rare)) {
			row[6] = 1
		}
		rows = append(rows, row)
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(row), "[]"))
	}
	m := fit(t, plugintest.Job{Input: text.String(), Workers: 3})
	var gradient, size [6]float64
	for _, row := range rows {
		margin := m.Intercept
		for j, weight := range m.Weights {
			margin += weight * row[j]
		}
		for j := range gradient {
			gradient[j] += (1/(1+math.Exp(-margin)) - row[6]) * row[j]
			size[j] += math.Abs(row[j])
		}
	}
	for j := range gradient {
		if !m.Converged || !(math.Abs(gradient[j]) < 1e-6*size[j]) {
			t.Errorf("column %d: the gradient is %v, and converged is %v", j+1, gradient[j], m.Converged)
		}
	}
}

func TestAFitThatCannotConvergeSaysWhy(t *testing.T) {
	for note, job := range map[string]plugintest.Job{
		"separable":    {Input: "1,a\n2,a\n3,b\n4,b\n"},
		"allow more w": {Input: "1,a\n2,b\n3,a\n4,b\n", Iterations: 2},
	} {
		if m := fit(t, job); m.Converged || !strings.Contains(m.Note, note) || !(math.Abs(m.Weights[0]) < 100) {
			t.Errorf("got %+v, want a note with %q", m, note)
		}
	}
}

func TestOnlyTwoClassesAreTaken(t *testing.T) {
	for _, text := range []string{"1,a\n2,a\n", "1,a\n2,b\n3,c\n"} {
		if _, err := plugintest.Try(t, plugintest.Job{Algorithm: Plugin, Input: text}); err == nil || !strings.Contains(err.Error(), "two classes") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
