package optimise

import (
	"cmp"
	"slices"
)

// Rprop is resilient propagation, in Igel and Hüsken's variant iRprop⁻. It heeds
// only the signs of a gradient, which must therefore be free of noise. The zero
// value is ready to use. Fields are exported so that they can be saved.
type Rprop struct {
	// Sizes holds each variable's step, and Signs its last slope's sign.
	Sizes []float32 `msgpack:"sizes"`
	Signs []float32 `msgpack:"signs"`
}

// Step takes the gradient at x and moves x. A variable's step starts at rate,
// grows while its slope keeps its sign, and shrinks when that changes.
func (o *Rprop) Step(x, gradient []float32, rate float64) {
	const growth, shrinkage, least, most = 1.2, 0.5, 1e-7, 100 // most is in rates
	if len(o.Sizes) == 0 {
		o.Sizes, o.Signs = slices.Repeat([]float32{float32(rate)}, len(x)), make([]float32, len(x))
	}
	for i, g := range gradient {
		sign := float32(cmp.Compare(g, 0))
		switch sign * o.Signs[i] {
		case 1:
			o.Sizes[i] = min(o.Sizes[i]*growth, float32(most*rate))
		case -1:
			o.Sizes[i], sign = max(o.Sizes[i]*shrinkage, least), 0
		}
		x[i] -= sign * o.Sizes[i]
		o.Signs[i] = sign
	}
}
