package optimise

import (
	"cmp"
	"math"
	"slices"
)

// With L1 terms, a function is smooth only on a face: where each variable keeps
// its sign, or stays at zero. The optimiser takes ordinary steps within a face.
// It changes face by the signs of the gradient, as OWL-QN does, or if it has a
// Hessian, by going to the minimum of the quadratic that this gives.

func l1Terms(l1, x []float64) (total float64) {
	for j, weight := range l1 {
		total += weight * math.Abs(x[j])
	}
	return total
}

// shrink moves x towards zero by some amount, but not beyond.
func shrink(x, amount float64) float64 {
	if math.Abs(x) <= amount {
		return 0
	}
	return x - math.Copysign(amount, x)
}

// steepness is the derivative by variable j at Best. At a kink it is that of the
// side which leads down, or zero if neither does.
func (o *LBFGS) steepness(j int) float64 {
	switch g, x := o.Best.Gradient[j], o.Best.X[j]; {
	case o.L1 == nil:
		return g
	case x == 0:
		return shrink(g, o.L1[j])
	default:
		return g + math.Copysign(o.L1[j], x)
	}
}

func sameFace(l1, a, b []float64) bool {
	for j, weight := range l1 {
		if weight > 0 && cmp.Compare(a[j], 0) != cmp.Compare(b[j], 0) {
			return false
		}
	}
	return true
}

func (o *LBFGS) aimWithL1(hessian []float64) {
	if hessian != nil {
		o.Hessian = hessian
	}
	x := o.Best.X
	if o.Hessian != nil {
		target, face, factor, ok := o.minimiseQuadratic()
		if ok && sameFace(o.L1, x, target) {
			o.aimWithin(face, factor)
			return
		} else if ok {
			o.Direction, o.KeepSigns = plus(target, -1, x), false
			o.Slope = dot(o.Best.Gradient, o.Direction)
			for j, weight := range o.L1 {
				o.Slope += weight * (math.Abs(target[j]) - math.Abs(x[j]))
			}
			return
		}
	}
	o.aimWithin(indicesWhere(len(x), func(j int) bool { return x[j] != 0 || math.Abs(o.Best.Gradient[j]) > o.L1[j] }), nil)
}

// aimWithin moves only the variables of a face, to which the factor belongs.
func (o *LBFGS) aimWithin(face []int, factor Cholesky) {
	gradient := make([]float64, len(face))
	for i, j := range face {
		gradient[i] = o.steepness(j)
	}
	var pairs []Pair
	for _, whole := range o.Pairs {
		p := Pair{S: gather(whole.S, face), Y: gather(whole.Y, face)}
		if p.SY = dot(p.S, p.Y); p.SY > 0 {
			pairs = append(pairs, p)
		}
	}
	o.Direction, o.Slope, o.KeepSigns = make([]float64, len(o.Best.X)), 0, true
	for i, d := range descent(nil, gradient, pairs, factor) {
		// A variable may leave zero only on the side that leads down.
		if j := face[i]; o.Best.X[j] != 0 || o.L1[j] == 0 || d*gradient[i] < 0 {
			o.Direction[j] = d
			o.Slope += d * gradient[i]
		}
	}
}

// minimiseQuadratic returns the minimum that the Hessian predicts, its face, and
// the Hessian's factor on that face.
func (o *LBFGS) minimiseQuadratic() (target []float64, face []int, factor Cholesky, ok bool) {
	q := quadratic{
		hessian: o.Hessian, n: len(o.Hessian) / len(o.L1), l1: o.L1,
		x: slices.Clone(o.Best.X), gradient: slices.Clone(o.Best.Gradient),
	}
	// Coordinate descent brings variables in cheaply, but crawls along narrow
	// valleys, which Newton's step on the face goes straight down.
	const sweeps, rounds = 3, 50
	for round := range rounds {
		if !q.sweep() && round > 0 {
			break
		}
		for range sweeps {
			q.sweep()
		}
		face = indicesWhere(len(q.x), func(j int) bool { return q.x[j] != 0 || q.l1[j] == 0 })
		if factor, ok = factorise(q.hessian, q.n, face); !ok {
			break
		}
		for i := q.newton(face, factor); i >= 0; i = q.newton(face, factor) {
			face, factor = slices.Delete(face, i, i+1), factor.without(i)
		}
	}
	return q.x, face, factor, ok && !slices.ContainsFunc(q.x, math.IsNaN)
}

// A quadratic with L1 terms, and a point on the way to its minimum.
type quadratic struct {
	hessian         []float64 // in blocks of n by n
	n               int
	l1, x, gradient []float64
}

func (q *quadratic) set(j int, x float64) {
	if x != q.x[j] {
		addScaled(q.gradient[j-j%q.n:][:q.n], x-q.x[j], q.hessian[j*q.n:][:q.n])
		q.x[j] = x
	}
}

// sweep minimises over each variable in turn, and reports whether the face changed.
func (q *quadratic) sweep() bool {
	before := slices.Clone(q.x)
	for j, x := range before {
		curvature := q.hessian[j*q.n+j%q.n]
		q.set(j, shrink(x-q.gradient[j]/curvature, q.l1[j]/curvature))
	}
	return !sameFace(q.l1, before, q.x)
}

// newton goes towards the minimum on a face, and returns the place in the face of
// the variable that stopped it by reaching zero, or -1 if none did.
func (q *quadratic) newton(face []int, factor Cholesky) int {
	d := make([]float64, len(face))
	for i, j := range face {
		d[i] = -q.gradient[j] - math.Copysign(q.l1[j], q.x[j])
	}
	factor.solve(d)
	step, blocker := 1.0, -1
	for i, j := range face {
		if reach := -q.x[j] / d[i]; q.l1[j] > 0 && reach > 0 && reach < step {
			step, blocker = reach, i
		}
	}
	for i, j := range face {
		q.set(j, q.x[j]+step*d[i])
	}
	if blocker >= 0 {
		q.set(face[blocker], 0)
	}
	return blocker
}
