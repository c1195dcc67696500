package logistic_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/builtin/algorithm/logistic"
	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

// A model has a number and a vector with two classes, and one for each with more.
type model[I, W any] struct {
	Classes   []any   `msgpack:"classes"`
	Intercept I       `msgpack:"intercept"`
	Weights   []W     `msgpack:"weights"`
	Loss      float64 `msgpack:"loss"`
	Rows      int     `msgpack:"rows"`
	Converged bool    `msgpack:"converged"`
	Note      string  `msgpack:"note,omitempty"`
}

type (
	twoClass  = model[float64, float64]
	manyClass = model[[]float64, []float64]
)

func fit[M any](t *testing.T, job plugintest.Job) (m M) {
	t.Helper()
	job.Algorithm = logistic.Plugin
	plugintest.Run(t, job).Decode(t, &m)
	return m
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Max(math.Abs(want), 1e-3)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func score(intercept float64, weights, row []float64) float64 {
	for j, weight := range weights {
		intercept += weight * row[j]
	}
	return intercept
}

// countRight reads a file with a header, and scores each row for each class.
func countRight(t *testing.T, path string, m manyClass) (right int) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record)-1)
		for j := range row {
			if row[j], err = strconv.ParseFloat(record[j], 64); err != nil {
				t.Fatal(err)
			}
		}
		var scores []float64
		for k, weights := range m.Weights {
			scores = append(scores, score(m.Intercept[k], weights, row))
		}
		if m.Classes[slices.Index(scores, slices.Max(scores))] == record[len(row)] {
			right++
		}
	}
	return right
}

// The answers are scikit-learn's.
func TestPublicData(t *testing.T) {
	wdbc, iris, lr := testenv.Data(t, "public/wdbc.csv"), testenv.Data(t, "public/iris.csv"), testenv.Data(t, "guagua/lr")
	for _, workers := range []int{1, 5} {
		job := func(path, l2 string) plugintest.Job {
			return plugintest.Job{Inputs: []string{path}, Workers: workers, Settings: plugins.Settings{"logistic.l2": l2}}
		}
		check := func(m twoClass, want ...float64) {
			for i, got := range append([]float64{m.Loss, m.Intercept}, m.Weights...)[:len(want)] {
				wantNear(t, fmt.Sprint("figure ", i), got, want[i], 5e-6)
			}
			if !m.Converged {
				t.Error(m.Note)
			}
		}
		check(fit[twoClass](t, job(lr, "0")), 0.0931576, 14.752147, 1.253583, -2.002673)
		m := fit[twoClass](t, job(wdbc, "0.01"))
		check(m, 0.0728333, -23.24835, 0.118165, 0.105877, 0.0166385)
		if right := countRight(t, wdbc, manyClass{Classes: m.Classes, Intercept: []float64{0, m.Intercept}, Weights: [][]float64{nil, m.Weights}}); right != 561 {
			t.Errorf("%d rows of wdbc are right, want 561", right)
		}
		if m := fit[twoClass](t, job(wdbc, "0")); m.Converged || !strings.Contains(m.Note, "the classes are separable") {
			t.Errorf("wdbc without a penalty: %+v", m)
		}
		flowers := fit[manyClass](t, job(iris, "0.01"))
		wantNear(t, "the loss of iris", flowers.Loss, 0.153265, 5e-6)
		if right := countRight(t, iris, flowers); right != 144 || !flowers.Converged {
			t.Errorf("%d rows of iris are right, want 144: %+v", right, flowers)
		}
		if m := fit[manyClass](t, job(iris, "0")); m.Converged || !strings.Contains(m.Note, "some rows are separable") {
			t.Errorf("iris without a penalty: %+v", m)
		}
	}
}

var closedFormLoss = -(3*math.Log(0.75) + math.Log(0.25) + math.Log(0.2) + 4*math.Log(0.8)) / 9

// With one feature of two values, the best model gives each value its own
// share of the classes: here 1 in 4 at the lower, and 4 in 5 at the higher.
func TestAgainstTheClosedForm(t *testing.T) {
	const text = "time,constant,answer\n" +
		"1700000000,5,no\n1700000000,5,no\n1700000000,5,no\n1700000000,5,yes\n" +
		"1700000010,5,no\n1700000010,5,yes\n1700000010,5,yes\n1700000010,5,yes\n1700000010,5,yes\n"
	m := fit[twoClass](t, plugintest.Job{Input: text, Workers: 12})
	wantNear(t, "the weight", m.Weights[0], math.Log(12)/10, 1e-7)
	wantNear(t, "the lower margin", m.Intercept+m.Weights[0]*1700000000, -math.Log(3), 1e-6)
	wantNear(t, "the loss", m.Loss, closedFormLoss, 1e-12)
	if m.Weights[1] != 0 || m.Rows != 9 || !m.Converged || fmt.Sprint(m.Classes) != "[no yes]" {
		t.Errorf("got %+v", m)
	}
}

// The same shares as above, however they are written.
func TestFormsOfInput(t *testing.T) {
	dense := strings.Repeat("0,0\n", 3) + "0,1\n1,0\n" + strings.Repeat("1,1\n", 4)
	for name, test := range map[string]struct {
		text string
		args []string
	}{
		"weights.csv":    {"w,x,y\n1.5,0,0\n0.5,0,1\n0.5,1,0\n2,1,1\n0,9,0\n", []string{"-Dguagua.data.weight=w"}},
		"categories.csv": {"x,y\n" + strings.NewReplacer("0,", "low,", "1,", "raised,").Replace(dense), nil},
		"sparse.libsvm":  {strings.Repeat("-1\n", 3) + "+1\n-1 9000:1\n" + strings.Repeat("+1 9000:1\n", 4), nil},
	} {
		var m twoClass
		testenv.Run(t, append(test.args, "logistic", "--workers=5", "-i", testenv.File(t, name, test.text))...).Decode(t, &m)
		rise := m.Weights[len(m.Weights)-1]
		if len(m.Weights) > 1 {
			rise -= m.Weights[0]
		}
		wantNear(t, name+": the rise", rise, math.Log(12), 1e-7)
		wantNear(t, name+": the loss", m.Loss, closedFormLoss, 1e-12)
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
		heavy, group := random.NormFloat64()/random.NormFloat64(), float64(random.IntN(2))
		row := []float64{a, 2 * a, a + 1e-4*b, 1e6 * math.Exp(random.NormFloat64()), rare, heavy, group, 1 - group, 1, 0}
		if random.Float64() < 1/(1+math.Exp(2-a-b-rare-heavy/3-group)) {
			row[9] = 1
		}
		rows = append(rows, row)
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(row), "[]"))
	}
	m := fit[twoClass](t, plugintest.Job{Input: text.String(), Workers: 3, Iterations: 30})
	var gradient, size [9]float64
	for _, row := range rows {
		for j := range gradient {
			gradient[j] += (1/(1+math.Exp(-score(m.Intercept, m.Weights, row))) - row[9]) * row[j]
			size[j] += math.Abs(row[j])
		}
	}
	for j := range gradient {
		if !m.Converged || !(math.Abs(gradient[j]) < 1e-6*size[j]) {
			t.Errorf("column %d: the gradient is %v, and converged is %v", j+1, gradient[j], m.Converged)
		}
	}
}

// A far outlier on its own side costs nothing, so the closed form above holds,
// although standardising leaves the other rows almost alike.
func TestAnOutlierDoesNotHideTheOtherRows(t *testing.T) {
	const text = "0,no\n0,no\n0,no\n0,yes\n1,no\n1,yes\n1,yes\n1,yes\n1,yes\n"
	for _, outlier := range []string{"1e3", "999999", "1e7"} {
		m := fit[twoClass](t, plugintest.Job{Input: text + outlier + ",yes\n"})
		if wantNear(t, "the weight beside "+outlier, m.Weights[0], math.Log(12), 1e-4); !m.Converged {
			t.Errorf("%s: %s", outlier, m.Note)
		}
	}
}

func TestAFitThatCannotConvergeSaysWhy(t *testing.T) {
	for note, job := range map[string]plugintest.Job{
		"the classes are separable": {Input: "1,a\n2,a\n3,b\n4,b\n"},
		"some rows are separable":   {Input: "0,a\n0,b\n0,a\n1,b\n"},
		"allow more with -c":        {Input: "1,a\n2,b\n3,a\n4,b\n", Iterations: 3},
		"stopped at iteration 1":    {Input: "1,a\n2,b\n3,a\n4,b\n", Iterations: 1},
	} {
		if m := fit[twoClass](t, job); m.Converged || !strings.Contains(m.Note, note) || !(math.Abs(m.Weights[0]) < 100) {
			t.Errorf("got %+v, want a note with %q", m, note)
		}
	}
}

func TestOneClassIsRefused(t *testing.T) {
	if _, err := plugintest.Try(t, plugintest.Job{Algorithm: logistic.Plugin, Input: "1,a\n2,a\n"}); err == nil || !strings.Contains(err.Error(), "two classes") {
		t.Errorf("got %v", err)
	}
}
