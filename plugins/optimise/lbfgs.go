// Package optimise minimises functions one evaluation at a time, so that each
// evaluation can be an iteration of a job, and the optimiser a master's saved
// state.
package optimise

import (
	"math"
	"slices"
)

const (
	memory = 20
	// sufficientDecrease is the share of the predicted fall that a step must
	// achieve.
	sufficientDecrease = 1e-4
	// noise is the relative error of a value summed over many rows. Near the
	// minimum, true changes are smaller.
	noise = 1e-13
	// leastStep is where a line search gives up.
	leastStep = 1e-12
)

// A Point is a function's value and gradient at X.
type Point struct {
	X        []float64 `msgpack:"x"`
	Value    float64   `msgpack:"value"`
	Gradient []float64 `msgpack:"gradient"`
}

// LBFGS is the limited-memory BFGS method with a backtracking line search, for
// convex functions. Set Next to the start; then evaluate the function at Next
// and call Observe, until Converged.
type LBFGS struct {
	Next []float64 `msgpack:"next"`
	// Best is the last point that was accepted.
	Best Point `msgpack:"best"`

	// The rest is exported only so that it can be saved.
	Direction []float64 `msgpack:"direction"`
	Step      float64   `msgpack:"step"`
	Pairs     []Pair    `msgpack:"pairs"`
	Factor    Cholesky  `msgpack:"factor"`
}

// A Pair is a step that was taken, S, and how it changed the gradient, Y.
type Pair struct {
	S []float64 `msgpack:"s"`
	Y []float64 `msgpack:"y"`
}

// Observe takes the value and gradient at Next, keeps the gradient, moves Next
// and reports whether the point became Best.
//
// The hessian may be nil. Otherwise it is an estimate of the second
// derivatives at Next, row after row, on which later steps are based; even a
// rough one saves most steps when the variables are correlated.
func (o *LBFGS) Observe(value float64, gradient, hessian []float64) (accepted bool) {
	if o.Best.X != nil {
		slope := dot(o.Best.Gradient, o.Direction)
		if !(value <= o.Best.Value+sufficientDecrease*o.Step*slope+noise*math.Abs(o.Best.Value)) {
			o.backtrack(value, slope)
			return false
		}
		o.remember(Pair{S: plus(o.Next, -1, o.Best.X), Y: plus(gradient, -1, o.Best.Gradient)})
	}
	o.Best = Point{X: o.Next, Value: value, Gradient: gradient}
	if factor, ok := factorise(hessian, len(gradient)); ok {
		o.Factor = factor
	}
	o.Direction = o.descent()
	o.advance(1)
	return true
}

// Converged reports whether no part of the gradient at Best exceeds the
// tolerance, or no step from there is any better.
func (o *LBFGS) Converged(tolerance float64) bool {
	steep := func(g float64) bool { return !(math.Abs(g) <= tolerance) }
	return o.Best.X != nil && (!slices.ContainsFunc(o.Best.Gradient, steep) || o.Step < leastStep)
}

// backtrack steps to the minimum of the parabola that fits what is known,
// within safe bounds.
func (o *LBFGS) backtrack(value, slope float64) {
	fraction := -slope * o.Step / (2 * (value - o.Best.Value - slope*o.Step))
	if !(fraction > 0.1) {
		fraction = 0.1
	}
	o.advance(o.Step * min(fraction, 0.5))
}

func (o *LBFGS) advance(step float64) {
	o.Step, o.Next = step, plus(o.Best.X, step, o.Direction)
}

func (o *LBFGS) remember(p Pair) {
	if dot(p.S, p.Y) > 0 {
		o.Pairs = append(o.Pairs[max(0, len(o.Pairs)+1-memory):], p)
	}
}

// descent is the two-loop recursion: minus the gradient, times the inverse of
// the curvature seen so far.
func (o *LBFGS) descent() []float64 {
	d := plus(make([]float64, len(o.Best.X)), -1, o.Best.Gradient)
	alphas := make([]float64, len(o.Pairs))
	for i, p := range slices.Backward(o.Pairs) {
		alphas[i] = dot(p.S, d) / dot(p.S, p.Y)
		addScaled(d, -alphas[i], p.Y)
	}
	d = o.Factor.solve(d)
	if len(o.Pairs) > 0 {
		p := o.Pairs[len(o.Pairs)-1]
		scale := dot(p.S, p.Y) / dot(p.Y, o.Factor.solve(p.Y))
		for j := range d {
			d[j] *= scale
		}
	}
	for i, p := range o.Pairs {
		addScaled(d, alphas[i]-dot(p.Y, d)/dot(p.S, p.Y), p.S)
	}
	return d
}
