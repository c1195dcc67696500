package logistic

import (
	"fmt"
	"math"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// runFloats is how many features make a run of rows, which stays in the
// fastest cache between its two products.
const runFloats = 1536

type worker struct {
	table     *input.Table
	width     int
	residuals []float64 // of one run
	curvature curvature
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	table, err := env.Input.Table(nil)
	if err != nil {
		return core.Computable{}, err
	}
	width := len(table.Features)
	run := max(8, runFloats/max(width, 1))
	w := &worker{table: table, width: width, residuals: make([]float64, run), curvature: newCurvature(table.Rows, width, run)}
	return core.Computable{Compute: plugins.Worker(w.evaluate), State: core.Stateless}, nil
}

func (w *worker) evaluate(step *core.Step, t trial) (evaluation, error) {
	if t.Weights == nil {
		t.Weights = make([]float64, w.width+1)
	} else if len(t.Weights) != w.width+1 {
		return evaluation{}, fmt.Errorf("the master sent %d weights for %d features and the intercept", len(t.Weights), w.width)
	}
	e := evaluation{Gradient: make([]float64, w.width+1)}
	if w.curvature.due(step.Iteration) {
		e.Hessian = make([]float64, (w.width+1)*(w.width+1))
	}
	runs := 0
	err := input.Each(w.table.Blocks, func(block input.Block) {
		loss := 0.0 // summing by block keeps rounding errors small
		for first := 0; first < block.Rows; first += len(w.residuals) {
			end := min(first+len(w.residuals), block.Rows)
			rows, residuals := block.Features[first*w.width:end*w.width], w.residuals[:end-first]
			loss += e.addRun(t.Weights, rows, block.Labels[first:end], residuals)
			if e.Hessian != nil && runs%w.curvature.stride == 0 {
				w.curvature.add(&e, rows, residuals)
			}
			runs++
		}
		e.Loss += loss
		e.Rows += int64(block.Rows)
	})
	return e, err
}

// addRun adds some rows to the gradient, leaves each one's probability less
// its label in residuals, and returns their loss.
func (e *evaluation) addRun(weights, rows, labels, residuals []float64) float64 {
	intercept := len(weights) - 1
	vec.RowDots(residuals, rows, weights[:intercept])
	loss := vec.LogLoss(residuals, labels, weights[intercept])
	vec.Accumulate(e.Gradient[:intercept], rows, residuals)
	e.Gradient[intercept] += vec.Sum(residuals)
	// One wrong row is all that the master needs to know of.
	for i := 0; !e.Wrong && i < len(residuals); i++ {
		e.Wrong = math.Abs(residuals[i]) >= 0.5
	}
	return loss
}
