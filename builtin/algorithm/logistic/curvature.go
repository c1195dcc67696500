package logistic

import (
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

// maxCurvatureWidth is where a square matrix of the features starts to cost
// more than the iterations that it saves.
const maxCurvatureWidth = 512

// A curvature estimates the Hessian from a sample of rows, small enough to
// cost about as much as a pass. It only guides the optimiser, so it changes
// how soon the minimum is found and not where.
type curvature struct {
	width  int
	stride int       // every stride-th run is sampled
	scaled []float64 // of one run
}

func newCurvature(rows int64, width, run int) curvature {
	sample := max(4096, 16*int64(width), rows/int64(width+1)/2)
	return curvature{width: width, stride: int(max(1, rows/sample)), scaled: make([]float64, run)}
}

func (c curvature) due(iteration int) bool {
	return c.width <= maxCurvatureWidth && (iteration <= 4 || iteration%EVERY == 0)
}

const EVERY = 4

// add adds p(1-p) times each row's outer product. The intercept is a last
// feature that is always 1, and only the lower triangle is read.
func (c curvature) add(e *evaluation, rows, residuals []float64) {
	n, scaled := c.width+1, c.scaled[:len(residuals)]
	for j := range n {
		for i, r := range residuals {
			scaled[i] = math.Abs(r) * (1 - math.Abs(r))
			if j < c.width {
				scaled[i] *= rows[i*c.width+j]
			}
		}
		vec.Accumulate(e.Hessian[j*n:j*n+c.width], rows, scaled)
	}
	e.Hessian[n*n-1] += vec.Sum(scaled)
	e.Sampled += int64(len(residuals))
}

// meanHessian turns the workers' sum into that of the penalised mean loss.
func meanHessian(e evaluation, penalty float64) []float64 {
	if e.Sampled == 0 {
		return nil
	}
	n, trace := len(e.Gradient), 0.0
	for i := range e.Hessian {
		e.Hessian[i] /= float64(e.Sampled)
	}
	for j := range n {
		trace += e.Hessian[j*n+j]
	}
	// A ridge covers the directions that the sample has missed, and those in
	// which collinear or constant features leave the loss flat.
	ridge := trace * (1/float64(e.Sampled) - 1/float64(e.Rows) + 1e-10)
	for j := range n {
		e.Hessian[j*n+j] += ridge
		if j < n-1 {
			e.Hessian[j*n+j] += penalty
		}
	}
	return e.Hessian
}
