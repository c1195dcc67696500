package wasm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// goFit returns a fit's rows, loss, intercept and weights.
func goFit(t *testing.T, args ...string) []float64 {
	t.Helper()
	var m struct {
		Rows, Loss, Intercept float64
		Weights               []float64
		Converged             bool
	}
	if testenv.Run(t, args...).Decode(t, &m); !m.Converged {
		t.Fatalf("%v did not converge", args)
	}
	return append([]float64{m.Rows, m.Loss, m.Intercept}, m.Weights...)
}

// goNoisyTable has correlated columns, a constant one, and classes that overlap.
func goNoisyTable(t *testing.T) string {
	normal := rand.New(rand.NewPCG(3, 4)).NormFloat64
	var table strings.Builder
	for range 30_000 {
		x, y := normal(), normal()
		fmt.Fprintf(&table, "%.4f,%.4f,1,%.6f,%t\n", 50*x-200, x+y/5, normal()/100, 2*x-y+normal() > 0.7)
	}
	return testenv.File(t, "table.csv", table.String())
}

func TestLogisticGoMatchesScikitLearn(t *testing.T) {
	got := goFit(t, testenv.Make(t, "logistic-go"), "-i", testenv.Data(t, "public/wdbc.csv"), "-D", "logistic-go.l2=0.01")
	goExpectNear(t, "the fit", 1e-5, got[:6], 569, 0.0728333, -23.24835, 0.118165, 0.105877, 0.0166385)
}

func TestLogisticGoMatchesTheBuiltIn(t *testing.T) {
	module, table := testenv.Make(t, "logistic-go"), goNoisyTable(t)
	for _, l2 := range []string{"0", "0.05"} {
		got := goFit(t, module, "-i", table, "--workers", "3", "-D", "logistic-go.l2="+l2)
		goExpectNear(t, "the fit with l2 = "+l2, 1e-4, got, goFit(t, "logistic", "-i", table, "-D", "logistic.l2="+l2)...)
	}
}

func TestLogisticGoRestoresItsOptimiser(t *testing.T) {
	job := []string{testenv.Make(t, "logistic-go"), "-i", goNoisyTable(t), "--workers", "2"}
	calm := testenv.Run(t, job...)
	killed := testenv.Run(t, goArgs(t,
		"-D guagua.master.interceptors=freezer -D guagua.task.timeout=2s -D guagua.checkpoint.interval=1ms", job...)...)
	goExpect(t, "the log", killed.Stderr, `thawed: iteration=([2-9]|10)\b`)
	if string(killed.Result) != string(calm.Result) || killed.Iterations != calm.Iterations {
		t.Errorf("got %s in %d iterations, want %s in %d", killed.Result, killed.Iterations, calm.Result, calm.Iterations)
	}
}

func TestLogisticGoSaysWhyItCannotFit(t *testing.T) {
	module := testenv.Make(t, "logistic-go")
	for table, want := range map[string]string{"1,0\n2,0\n4,1\n": "the classes are separable", "1,0\n2,1\n3,2\n": "needs two classes"} {
		r := testenv.Try(t, module, "-i", testenv.File(t, "table.csv", table))
		goExpect(t, "the log and error", r.Stderr+r.Error, want)
	}
}
