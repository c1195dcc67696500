package optimise

import (
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

// Adam is Kingma and Ba's method for noisy gradients, with their constants.
// The zero value is ready to use. Fields are exported so that they can be saved.
type Adam struct {
	Steps int `msgpack:"steps"`
	// Means and Squares are moving averages of the gradient and of its square.
	Means   []float32 `msgpack:"means"`
	Squares []float32 `msgpack:"squares"`
}

// Step takes the gradient at x, and moves each part of x by up to about rate.
func (o *Adam) Step(x, gradient []float32, rate float64) {
	const meanDecay, squareDecay, epsilon = 0.9, 0.999, 1e-8
	if o.Steps == 0 {
		o.Means, o.Squares = make([]float32, len(x)), make([]float32, len(x))
	}
	o.Steps++
	// The averages began at zero, so they fall short by these factors.
	mean := 1 - math.Pow(meanDecay, float64(o.Steps))
	root := math.Sqrt(1 - math.Pow(squareDecay, float64(o.Steps)))
	vec.Mix(o.Means, gradient, meanDecay, 1-meanDecay)
	vec.AdamStep(x, o.Means, o.Squares, gradient, squareDecay, float32(rate*root/mean), float32(epsilon*root))
}
