package logistic

import (
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

// maxCurvatureWidth keeps a square matrix of the features to about 32 MB.
const maxCurvatureWidth = 2048

// A curvature estimates the Hessian from a sample of rows. It only guides the
// optimiser, so it changes how soon the minimum is found and not where.
type curvature struct {
	width  int
	stride int       // every stride-th run is sampled
	period int       // in iterations
	scaled []float64 // of one run
}

// newCurvature spaces the estimates so that they cost no more than the passes
// between them.
func newCurvature(rows int64, width, run int) curvature {
	const (
		iterationCost = 1e6 // in floats read, besides the pass itself
		cachedSpeedup = 4   // of arithmetic on rows that are in the cache
	)
	n := int64(width + 1)
	sample := min(rows, max(4096, 16*n, rows/n/2))
	period := sample * n * n / cachedSpeedup / (rows*n + iterationCost)
	return curvature{width: width, stride: int(rows / sample), period: int(max(1, period)), scaled: make([]float64, run)}
}

func (c curvature) due(iteration int) bool {
	return c.width <= maxCurvatureWidth && iteration%c.period == 0
}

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
	for i := range e.Hessian {
		e.Hessian[i] /= float64(e.Sampled)
	}
	// A standardised feature has about the intercept's curvature, unless it is
	// rare and the sample has missed it. A ridge covers the directions in which
	// collinear or constant features leave the loss flat.
	n := len(e.Gradient)
	usual, unseen := e.Hessian[n*n-1], 1-float64(e.Sampled)/float64(e.Rows)
	floor, ridge := usual*unseen/4, usual*(unseen/float64(e.Sampled)+1e-10)
	for j := range n - 1 {
		e.Hessian[j*n+j] = max(e.Hessian[j*n+j], floor) + ridge + penalty
	}
	return e.Hessian
}
