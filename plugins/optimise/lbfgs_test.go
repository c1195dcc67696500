package optimise

import (
	"math"
	"testing"
)

// minimise returns the best point, and how many evaluations it took.
func minimise(t *testing.T, start []float64, f func(x []float64) (value float64, gradient, hessian []float64)) ([]float64, int) {
	o := LBFGS{Next: start}
	for n := 1; n <= 500; n++ {
		if o.Observe(f(o.Next)); o.Converged(1e-9) {
			return o.Best.X, n
		}
	}
	t.Fatalf("no convergence at %+v", o.Best)
	return nil, 0
}

func wantNear(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i]-want[i]) < 1e-5) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// valley is a narrow quadratic whose minimum is at (3, -2).
func valley(x []float64) (float64, []float64, []float64) {
	a, b := x[0]-3, x[1]+2
	return (a*a + 1.998*a*b + b*b) / 2, []float64{a + 0.999*b, 0.999*a + b}, []float64{1, 0.999, 0.999, 1}
}

func TestAnExactHessianSolvesAQuadraticInOneStep(t *testing.T) {
	x, evaluations := minimise(t, []float64{0, 0}, valley)
	if wantNear(t, x, 3, -2); evaluations != 2 {
		t.Errorf("it took %d evaluations", evaluations)
	}
}

func TestAMissingOrUselessHessianOnlyCostsSteps(t *testing.T) {
	for _, hessian := range [][]float64{nil, {1, 2, 2, 1}, {math.NaN(), 0, 0, 1}, {1e-6, 0, 0, 1e3}} {
		x, _ := minimise(t, []float64{0, 0}, func(x []float64) (float64, []float64, []float64) {
			value, gradient, _ := valley(x)
			return value, gradient, hessian
		})
		wantNear(t, x, 3, -2)
	}
}

func TestAStepThatOverflowsIsTakenBack(t *testing.T) {
	x, _ := minimise(t, []float64{-3}, func(x []float64) (float64, []float64, []float64) {
		return math.Exp(x[0]) - 2000*x[0], []float64{math.Exp(x[0]) - 2000}, nil
	})
	wantNear(t, x, math.Log(2000))
}
