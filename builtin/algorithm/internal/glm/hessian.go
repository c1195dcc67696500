package glm

import (
	"math"

	"github.com/guagua-go/guagua/plugins/input"
)

// The Hessian only guides the optimiser, so it changes how soon the minimum is
// found and not where. It is made of terms, each a sum of the rows' outer products
// times their curvatures.

// An estimate says how to find the Hessian.
type estimate struct {
	// Sample is the share of the rows to take, or 0 for no Hessian.
	Sample float64 `msgpack:"sample"`
	// Coupled asks for a term for each pair of classes. Otherwise each output has
	// one, and what couples the classes is left for L-BFGS to learn.
	Coupled bool `msgpack:"coupled"`
}

// A term belongs to one output, if k is l, or else to two.
type term struct{ k, l int }

func (s shape) terms(e estimate) (terms []term) {
	for k := range s.outputs {
		if !e.Coupled {
			terms = append(terms, term{k, k})
			continue
		}
		for l := range k {
			terms = append(terms, term{k, l})
		}
	}
	return terms
}

// side returns that of the blocks along the Hessian's diagonal.
func (s shape) side(e estimate) int {
	if e.Coupled {
		return s.size()
	}
	return s.width + 1
}

// meanHessian turns the workers' terms into the Hessian of the penalised mean loss.
// A ridge covers the directions in which collinear features leave the loss flat.
func (s shape) meanHessian(e estimate, packed []float64, weight, l2, ridge float64) []float64 {
	if len(packed) == 0 {
		return nil
	}
	n, side := s.width+1, s.side(e)
	hessian := make([]float64, s.size()*side)
	block := func(k, l int) []float64 { return hessian[k*n*side+l*n%side:] }
	for i, t := range s.terms(e) {
		matrix := packed[i*packedSize(n):]
		addPacked(block(t.k, t.k), side, matrix, n, weight)
		if t.k != t.l {
			addPacked(block(t.l, t.l), side, matrix, n, weight)
			addPacked(block(t.k, t.l), side, matrix, n, -weight)
			addPacked(block(t.l, t.k), side, matrix, n, -weight)
		}
	}
	for k := range s.outputs {
		matrix := block(k, k)
		usual := max(matrix[s.width*(side+1)], 1e-100) // the intercept's curvature
		for j := range n {
			diagonal := &matrix[j*(side+1)]
			if *diagonal == 0 {
				*diagonal = usual
			}
			if *diagonal *= 1 + ridge; j < s.width {
				*diagonal += l2
			}
		}
	}
	return hessian
}

// A schedule says how to estimate the Hessian, and in which passes.
type schedule struct {
	Estimate estimate `msgpack:"estimate"`
	// An estimate is due when Wait is 0, and Period passes after the last.
	Wait   int `msgpack:"wait"`
	Period int `msgpack:"period"`
}

// Costs are in multiplications and additions on data that is in the cache.
const iterationCost, rowCost, denseCost, sparseCost = 4e6, 100, 8, 50

// newSchedule lets the estimates cost about as much as the passes between them.
// So a table that is wide and easy is done before the first.
func newSchedule(data *input.Description, values int64) schedule {
	const (
		mostFloats = 8 << 20
		// headStart is how many passes the first estimate may cost at once: about
		// what it took to parse the rows.
		headStart = 50
		// Coupling saves too few passes to be worth more than this many each time.
		couplingWorth = 5
	)
	s, rows := shapeOf(data), float64(data.Rows)
	if s.size() > mostFloats/(s.width+1) {
		return schedule{}
	}
	valueCost := denseCost + 2*(s.outputs-1)
	if data.Sparse {
		valueCost = sparseCost * s.outputs
	}
	pass := iterationCost + rows*float64(s.outputs)*rowCost + float64(values)*float64(valueCost)
	e := estimate{Sample: s.sample(rows, pass)}
	if coupled := (estimate{e.Sample, true}); s.outputs > 1 && s.size() < mostFloats/s.size() && s.cost(coupled, rows) < couplingWorth*pass {
		e = coupled
	} else if whole := (estimate{Sample: 1}); s.classes == 0 && s.cost(whole, rows) < headStart*pass {
		e = whole
	}
	passes := int(s.cost(e, rows) / pass)
	plan := schedule{Estimate: e, Wait: max(0, passes-headStart), Period: max(1, passes)}
	if s.classes == 0 {
		plan.Period = math.MaxInt32 // this Hessian never changes
	}
	return plan
}

// sample returns a share of the rows that is enough for their width, or more if
// that adds little to a pass.
func (s shape) sample(rows, pass float64) float64 {
	const leastRows, rowsPerWeight = 4096, 16
	cheap := pass / 4 / float64(s.outputs) / s.productCost()
	return min(1, max(leastRows, rowsPerWeight*float64(s.width+1), cheap)/rows)
}

func (s shape) productCost() float64 { return float64(packedSize(s.width+1) + 40*s.width + rowCost) }

// cost is that of an estimate and of factorising it.
func (s shape) cost(e estimate, rows float64) float64 {
	side := float64(s.side(e))
	return float64(len(s.terms(e)))*rows*(rowCost+e.Sample*s.productCost()) + float64(s.size())*side*(side+100)
}
