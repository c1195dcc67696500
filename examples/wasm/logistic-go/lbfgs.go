package main

import (
	"math"
	"slices"
)

// memory is how many steps the optimiser remembers.
const memory = 20

// An lbfgs minimises a convex function, which its caller evaluates at Next. Its
// fields are exported so that they can be saved.
type lbfgs struct {
	Next []float64
	// Best is the point that the search starts from. Value and Gradient are its.
	Best, Gradient []float64
	Value          float64
	History        []move // oldest first
}

// A move is a step that was taken, and the change in the gradient over it.
type move struct{ Step, Change []float64 }

// observe takes the value and gradient at Next, and chooses a new Next. It
// reports whether the old one has become Best.
func (o *lbfgs) observe(value float64, gradient []float64) bool {
	if o.Best != nil {
		step := plus(o.Next, -1, o.Best)
		// The step must gain a little of what the slope promised. Near the
		// minimum, that is less than the rounding in the values.
		enough := o.Value + 1e-4*dot(o.Gradient, step) + 1e-14*math.Abs(o.Value)
		if !(value <= enough) {
			o.Next = plus(o.Best, 0.3, step)
			return false
		}
		o.remember(move{step, plus(gradient, -1, o.Gradient)})
	}
	o.Best, o.Value, o.Gradient = o.Next, value, gradient
	o.Next = plus(o.Best, -1, o.newtonStep())
	return true
}

func (o *lbfgs) remember(m move) {
	if dot(m.Step, m.Change) > 0 {
		o.History = append(o.History[max(0, len(o.History)+1-memory):], m)
	}
}

// newtonStep multiplies the gradient by the inverse Hessian that the history
// implies, by the two-loop recursion.
func (o *lbfgs) newtonStep() []float64 {
	v, along := o.Gradient, make([]float64, len(o.History))
	for i, m := range slices.Backward(o.History) {
		along[i] = dot(m.Step, v) / dot(m.Step, m.Change)
		v = plus(v, -along[i], m.Change)
	}
	if n := len(o.History); n > 0 {
		last := o.History[n-1]
		v = plus(make([]float64, len(v)), dot(last.Step, last.Change)/dot(last.Change, last.Change), v)
	}
	for i, m := range o.History {
		v = plus(v, along[i]-dot(m.Change, v)/dot(m.Step, m.Change), m.Step)
	}
	return v
}

func (o *lbfgs) converged(tolerance float64) bool {
	return o.Best != nil && math.Sqrt(dot(o.Gradient, o.Gradient)) <= tolerance
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// plus returns x + a times y.
func plus(x []float64, a float64, y []float64) []float64 {
	sum := make([]float64, len(x))
	for i := range x {
		sum[i] = x[i] + a*y[i]
	}
	return sum
}
