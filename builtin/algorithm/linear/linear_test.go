package linear_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/builtin/algorithm/linear"
	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

type model struct {
	Intercept  *float64  `msgpack:"intercept"`
	Weights    []float64 `msgpack:"weights"`
	Loss       float64   `msgpack:"loss"`
	Converged  bool      `msgpack:"converged"`
	iterations int
}

func fit(t *testing.T, job plugintest.Job) (m model) {
	t.Helper()
	job.Algorithm = linear.Plugin
	report := plugintest.Run(t, job)
	if report.Decode(t, &m); !m.Converged {
		t.Errorf("no convergence: %+v", m)
	}
	m.iterations = report.Iterations
	return m
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The answers for diabetes are scikit-learn's. All of lnr's columns are equal.
func TestPublicData(t *testing.T) {
	for _, workers := range []int{1, 5} {
		m := fit(t, plugintest.Job{Inputs: []string{testenv.Data(t, "public/diabetes.csv")}, Workers: workers})
		wantNear(t, "the loss", m.Loss, 2859.69635, 5e-6)
		wantNear(t, "the intercept", *m.Intercept, -334.567139, 1e-6)
		for j, want := range []float64{-0.0363612, -22.8596481, 5.6029621} {
			wantNear(t, "a weight", m.Weights[j], want, 1e-7)
		}
		if m.iterations != 3 {
			t.Errorf("it took %d iterations", m.iterations)
		}
		m = fit(t, plugintest.Job{Inputs: []string{testenv.Data(t, "guagua/lnr")}, Workers: workers})
		wantNear(t, "the loss of lnr", m.Loss, 0, 1e-18)
		wantNear(t, "its intercept", *m.Intercept, 0, 1e-9)
		wantNear(t, "its weights' sum", m.Weights[0]+m.Weights[1], 1, 1e-9)
	}
}

// The errors run +1, -1, -1, +1, which no line fits, so the best line is the true one.
func TestOffsetsAndScalesCostNoAccuracy(t *testing.T) {
	for _, test := range []struct{ offset, scale float64 }{{0, 1}, {1.7e12, 1}, {0, 1e-30}, {0, 1e30}} {
		var text strings.Builder
		for i := range 40 {
			label := test.offset + test.scale*float64(3*i+[]int{1, -1, -1, 1}[i%4])
			fmt.Fprintf(&text, "%d,5,%v\n", 1_700_000_000_000+i, label)
		}
		m := fit(t, plugintest.Job{Input: text.String(), Workers: 3})
		wantNear(t, "the slope", m.Weights[0]/test.scale, 3, 1e-9)
		wantNear(t, "the constant's weight", m.Weights[1], 0, 0)
		wantNear(t, "the loss", m.Loss/test.scale/test.scale, 1, 1e-9)
		wantNear(t, "the first prediction", (*m.Intercept+m.Weights[0]*1.7e12-test.offset)/test.scale, 0, 1e-2)
	}
}

// Powers of one column are nearly collinear. This is Wampler's first test of
// regression programs, in which every coefficient is 1.
func TestAPolynomialIsRecovered(t *testing.T) {
	var text strings.Builder
	for x := range 21 {
		fmt.Fprintln(&text, x, x*x, x*x*x, x*x*x*x, x*x*x*x*x, 1+x*(1+x*(1+x*(1+x*(1+x)))))
	}
	m := fit(t, plugintest.Job{Input: text.String()})
	for _, weight := range append(m.Weights, *m.Intercept) {
		wantNear(t, "a coefficient", weight, 1, 1e-6)
	}
}

func TestTablesWithNothingToLearn(t *testing.T) {
	for text, want := range map[string]float64{"1,0\n2,0\n": 0, "1,0.1\n2,0.1\n4,0.1\n": 0.1, "3,4\n": 4, "3,4\n3,6\n": 5} {
		m := fit(t, plugintest.Job{Input: text, Workers: 5})
		wantNear(t, "the intercept", *m.Intercept, want, 1e-15)
		wantNear(t, "the weight", m.Weights[0], 0, 1e-15)
	}
}

func TestOverflowIsRefused(t *testing.T) {
	if _, err := plugintest.Try(t, plugintest.Job{Algorithm: linear.Plugin, Input: "1,1e200\n2,3e200\n"}); err == nil || !strings.Contains(err.Error(), "overflow") {
		t.Errorf("got %v", err)
	}
}
