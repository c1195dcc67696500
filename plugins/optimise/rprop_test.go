package optimise

import (
	"math"
	"testing"
)

func TestRpropFindsAMinimumWhateverTheScales(t *testing.T) {
	var (
		o                  Rprop
		x, gradient        [4]float32
		minimum, stiffness = [4]float32{3, -20, 0.001, 0}, [4]float32{1e-20, 1, 1e20, 0}
	)
	for range 200 {
		for i := range x {
			gradient[i] = stiffness[i] * (x[i] - minimum[i])
		}
		o.Step(x[:], gradient[:], 0.01)
	}
	for i := range x {
		if !(math.Abs(float64(x[i]-minimum[i])) < 1e-5) {
			t.Errorf("variable %d is %v, want %v", i, x[i], minimum[i])
		}
	}
}
