package wasm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

type rustModel struct {
	Intercept, Loss float64
	Weights         []float64
	Rows            int
	Converged       bool
}

func rustFit(t *testing.T, args ...string) (m rustModel, r testenv.Report) {
	t.Helper()
	r = testenv.Run(t, args...)
	r.Decode(t, &m)
	return m, r
}

// rustNoisyRows writes a table whose features are correlated, of different
// scales and, in one case, constant.
func rustNoisyRows(t *testing.T) string {
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	for range 20_000 {
		a, b, c := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		label := random.Float64() < 1/(1+math.Exp(0.5-3*a+2*b-c))
		fmt.Fprintf(&csv, "%g,%g,7,%g,%v\n", 100+20*a, a+b/10, (a+c)/1000, label)
	}
	return testenv.File(t, "rows.csv", "a,b,constant,c,label\n"+csv.String())
}

func TestLogisticRustMatchesScikitLearn(t *testing.T) {
	got, _ := rustFit(t, rustMake(t, "logistic-rust"), "-i", testenv.Data(t, "public/wdbc.csv"), "--workers", "3", "-D", "logistic-rust.l2=0.01")
	if got.Rows != 569 || len(got.Weights) != 30 || !got.Converged {
		t.Fatalf("got %+v", got)
	}
	rustWantClose(t, "loss, intercept and first weights", append([]float64{got.Loss, got.Intercept}, got.Weights[:3]...),
		[]float64{0.0728333, -23.24835, 0.118165, 0.105877, 0.0166385}, 2e-5)
}

func TestLogisticRustMatchesTheBuiltIn(t *testing.T) {
	module, rows := rustMake(t, "logistic-rust"), rustNoisyRows(t)
	for _, l2 := range []string{"0", "0.1"} {
		got, _ := rustFit(t, module, "-i", rows, "--workers", "2", "-D", "logistic-rust.l2="+l2)
		want, _ := rustFit(t, "logistic", "-i", rows, "--workers", "2", "-D", "logistic.l2="+l2)
		if got.Rows != want.Rows || !got.Converged {
			t.Errorf("l2 = %s: got %+v", l2, got)
		}
		rustWantClose(t, "l2 = "+l2, append(got.Weights, got.Intercept, got.Loss), append(want.Weights, want.Intercept, want.Loss), 1e-5)
	}
}

func TestLogisticRustSurvivesItsMaster(t *testing.T) {
	args := []string{rustMake(t, "logistic-rust"), "-i", rustNoisyRows(t), "--workers", "2"}
	want, got := testenv.Run(t, args...), rustKillMaster(t, args...)
	rustWantJSON(t, got.Result, string(want.Result))
	if got.Iterations != want.Iterations {
		t.Errorf("it took %d iterations, and %d without the fault", got.Iterations, want.Iterations)
	}
}

func TestLogisticRustExplainsItself(t *testing.T) {
	module := rustMake(t, "logistic-rust")
	got, r := rustFit(t, module, "-i", testenv.File(t, "separable.csv", "1,no\n2,no\n3,yes\n4,yes\n"))
	if got.Converged || got.Weights[0] <= 0 || !strings.Contains(r.Stderr, "the classes are separable") {
		t.Errorf("separable classes gave %+v\n%s", got, r.Stderr)
	}
	if r := testenv.Try(t, module, "-i", testenv.File(t, "three.csv", "1,a\n2,b\n3,c\n")); !strings.Contains(r.Error, "needs two classes") {
		t.Errorf("three classes gave the error %q", r.Error)
	}
}
