package optimise

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The reference is Algorithm 1 of Kingma and Ba (2015), in float64.
func TestAdamFollowsThePublishedAlgorithm(t *testing.T) {
	const n, rate = 37, 0.01
	var (
		o                    Adam
		x, gradient          [n]float32
		want, means, squares [n]float64
		random               = rand.New(rand.NewPCG(1, 2))
	)
	for step := 1.0; step <= 300; step++ {
		for i := range n {
			g := (0.2 + random.NormFloat64()) * math.Pow10(2-i%11)
			gradient[i], means[i], squares[i] = float32(g), 0.9*means[i]+0.1*g, 0.999*squares[i]+0.001*g*g
			mean, square := means[i]/(1-math.Pow(0.9, step)), squares[i]/(1-math.Pow(0.999, step))
			want[i] -= rate * mean / (math.Sqrt(square) + 1e-8)
		}
		o.Step(x[:], gradient[:], rate)
	}
	for i := range n {
		if !(math.Abs(float64(x[i])-want[i]) < 2e-5) {
			t.Errorf("variable %d is %v, want %v", i, x[i], want[i])
		}
	}
}
