package glm

import (
	"math"
	"math/rand/v2"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// The Hessian only guides the optimiser, so it changes how soon the minimum is
// found and not where. Each output has a matrix of its own, from a sample of the
// rows, and what couples one class to another is left for L-BFGS to learn.

// A sampler is the part of a tally that estimates the Hessian.
type sampler struct {
	grams []*gram // by output
	row   []float64
}

func (w *worker) hessianPass() *input.Pass[*tally] {
	if w.withHessian == nil {
		size := packedSize(w.width + 1)
		w.withHessian = w.newPass(w.table.Blocks, size, func(t *tally) {
			t.Gradient, t.Hessian, t.row = make([]float64, w.size()), make([]float64, w.outputs*size), make([]float64, w.width)
			for k := range w.outputs {
				t.grams = append(t.grams, newGram(w.width+1, t.Hessian[k*size:][:size]))
			}
		})
	}
	return w.withHessian
}

// sample adds some of a block's rows to the Hessian. A row's chance grows with its
// curvature and its length, so that outliers, rare features and the rows near a
// rare class are not missed, and it counts for the rows that it stands for.
func (w *worker) sample(t *tally, index int, block *input.Block) {
	if w.asked.Sample < 1 && w.lengths[index] == nil {
		w.lengths[index] = w.squaredLengths(block)
	}
	var random rand.PCG
	random.Seed(uint64(index), 0)
	gap := func() float64 { return float64(random.Uint64()) / (1 << 63) } // 1 on average
	for k, g := range t.grams {
		curvatures := t.residuals[k*block.Rows:][:block.Rows]
		w.toCurvatures(curvatures, block.Weights)
		// The mean squared length is the width.
		rate := w.asked.Sample * float64(block.Rows) / vec.Sum(curvatures) / float64(2*w.width+1)
		wait := 2 - math.Sqrt(2*gap()) // what is left of a gap that is under way
		for i, curvature := range curvatures {
			chance := 1.0
			if w.asked.Sample < 1 {
				chance = rate * curvature * (float64(w.lengths[index][i]) + float64(w.width+1))
			}
			if curvature == 0 {
				continue
			} else if chance < 1 {
				if wait -= chance; wait > 0 {
					continue
				}
				wait += gap()
				curvature /= chance
			}
			g.add(w.standardRow(t.row, block, i), curvature)
		}
	}
}

// toCurvatures replaces residuals with the second derivatives of each row's loss.
func (s shape) toCurvatures(residuals, weights []float64) {
	for i, r := range residuals {
		if s.classes == 0 {
			residuals[i] = 1
		} else {
			residuals[i] = math.Abs(r) * (1 - math.Abs(r))
		}
	}
	for i, weight := range weights {
		residuals[i] *= weight
	}
}

// A schedule says how to estimate the Hessian, and in which passes.
type schedule struct {
	Sample float64 `msgpack:"sample"` // 0 for never
	// An estimate is due when Wait is 0, and Period passes after the last.
	Wait   int `msgpack:"wait"`
	Period int `msgpack:"period"`
}

// newSchedule lets the estimates cost about as much as the passes between them.
// So a table that is wide and easy is done before the first.
func newSchedule(data *input.Description, values int64) schedule {
	const (
		mostFloats = 8 << 20
		leastRows  = 4096
		// Costs are in multiplications and additions on data that is in the cache.
		iterationCost, rowCost, denseCost, sparseCost = 2e6, 100, 8, 50
		// headStart is how many passes the first estimate may cost at once: about
		// what it took to parse the rows.
		headStart = 50
	)
	s := shapeOf(data)
	n, rows, outputs := float64(s.width+1), float64(data.Rows), float64(s.outputs)
	if outputs*n*n > mostFloats {
		return schedule{}
	}
	valueCost := denseCost + 2*(outputs-1)
	if data.Sparse {
		valueCost = sparseCost * outputs
	}
	pass := iterationCost + rows*outputs*rowCost + float64(values)*valueCost
	sampledRow := outputs * (float64(packedSize(s.width+1)) + 40*n + rowCost)
	sample := max(leastRows, 16*n, pass/sampledRow/4)
	if s.classes == 0 && rows*sampledRow < headStart*pass {
		sample = rows // this Hessian never changes, and an exact one ends the fit
	}
	sample = min(sample, rows)
	passes := int((sample*sampledRow + outputs*n*n*(n+100)) / pass)
	plan := schedule{Sample: sample / rows, Wait: max(0, passes-headStart), Period: max(1, passes)}
	if s.classes == 0 {
		plan.Period = math.MaxInt32
	}
	return plan
}

// meanHessian turns the workers' sum into that of the penalised mean loss. A ridge
// covers the directions in which collinear features leave the loss flat.
func (s shape) meanHessian(packed []float64, weight, l2, ridge float64) []float64 {
	if len(packed) == 0 {
		return nil
	}
	n := s.width + 1
	hessian := make([]float64, s.outputs*n*n)
	for k := range s.outputs {
		matrix := hessian[k*n*n:][:n*n]
		unpack(matrix, packed[k*len(packed)/s.outputs:], n, weight)
		usual := max(matrix[n*n-1], 1e-100)
		for j := range n {
			diagonal := &matrix[j*n+j]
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
