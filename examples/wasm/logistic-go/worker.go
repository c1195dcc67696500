package main

import (
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/vec"
)

// runFloats is how many features make a run of rows. A run should stay in the
// second-level cache between its two products. The first level is too small to
// repay the calls to the host.
const runFloats = 48 << 10

type worker struct {
	env       *guagua.Env
	width     int
	run       int       // rows
	residuals []float64 // of one block
}

func newWorker(env *guagua.Env) (guagua.Computable, error) {
	width, longest := len(env.Table.Features), 0
	for block := range env.Blocks() {
		longest = max(longest, block.Rows)
	}
	w := &worker{env: env, width: width, run: max(8, runFloats/max(width, 1)), residuals: make([]float64, longest)}
	return guagua.Computable{Compute: guagua.Worker(w.evaluate), State: guagua.Stateless}, nil
}

func (w *worker) evaluate(_ *guagua.Step, t trial) (evaluation, error) {
	if t.Weights == nil {
		t.Weights = make([]float64, w.width+1)
	}
	e := evaluation{Gradient: make([]float64, w.width+1)}
	for block := range w.env.Blocks() {
		e.Loss += w.addBlock(e.Gradient, t.Weights, block)
		e.Rows += int64(block.Rows)
	}
	return e, nil
}

// addBlock adds a block's rows to the gradient, and returns their loss.
func (w *worker) addBlock(gradient, weights []float64, block guagua.Block) (loss float64) {
	for first := 0; first < block.Rows; first += w.run {
		end := min(first+w.run, block.Rows)
		rows, residuals := block.Features[first*w.width:end*w.width], w.residuals[first:end]
		vec.RowDots(residuals, rows, weights[:w.width])
		loss += vec.LogLoss(residuals, block.Labels[first:end], weights[w.width])
		vec.Accumulate(gradient[:w.width], rows, residuals)
	}
	gradient[w.width] += vec.Sum(w.residuals[:block.Rows])
	return loss
}
