package glm

import (
	"github.com/guagua-go/guagua/plugins/optimise"
	"github.com/guagua-go/guagua/plugins/vec"
)

// A verdict says why a fit is over.
type verdict int

const (
	unfinished verdict = iota
	converged
	separable
	partlySeparable
	stuck
)

// A judge decides when a fit is over.
type judge struct {
	// Scale is what tolerances are relative to: a regression's label's deviation.
	Scale float64 `msgpack:"scale"`
	// Near is the point since which steps have promised only a little.
	Near *optimise.Point `msgpack:"near"`
}

// verdict judges the optimiser's best point. Unbounded says that no penalty keeps
// the weights of a classifier finite, and allRight that each row is in its class.
func (j *judge) verdict(o *optimise.LBFGS, tolerance float64, unbounded, allRight bool) verdict {
	const little = 1e-8
	promise := -o.Slope
	if !unbounded || promise > little {
		j.Near = nil
	} else if j.Near == nil {
		j.Near = new(o.Best)
	}
	// A small gradient is not enough: a long, shallow valley may still lead far down.
	tolerance *= j.Scale
	switch settled := promise <= 1e4*tolerance*tolerance; {
	case unbounded && allRight:
		return separable
	case o.Stuck() && !(promise <= little*j.Scale*j.Scale):
		return stuck
	case !o.Stuck() && !(settled && o.Converged(tolerance)):
		return unfinished
	case j.Near != nil && fadesAway(*j.Near, o.Best):
		return partlySeparable
	}
	return converged
}

// fadesAway tells a loss that only tends to its least value from one that has
// reached it. Near a minimum the loss is a parabola, which falls by half of what
// its first slope predicts. The loss of separable rows is an exponential, which
// falls by ever less of that.
func fadesAway(from, to optimise.Point) bool {
	const noise = 1e-12
	step := append([]float64(nil), from.X...)
	vec.Accumulate(step, to.X, []float64{-1})
	predicted := dot(from.Gradient, step)
	return predicted > noise && from.Value-to.Value < predicted/4
}
