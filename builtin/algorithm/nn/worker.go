package nn

import (
	"fmt"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

const (
	mostParts = 32
	// leastPart is the product of rows and parameters that is worth waking a
	// thread for.
	leastPart = 8 << 20
)

type worker struct {
	table   *input.Table
	sampler *sampler
	trial   trial
	// transposed and gradient are kept from one iteration to the next.
	transposed, gradient []float32

	training, validation *input.Pass[*accumulator]
	// batch has an empty block for each of the parts that a batch is cut into.
	batch *input.Pass[*accumulator]
	parts int
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	table, err := env.Input.Table(nil)
	if err != nil {
		return core.Computable{}, err
	}
	p, err := newPlan(env, &table.Description)
	if err != nil {
		return core.Computable{}, err
	}
	leastPieces := max(32, 4*len(table.Classes)/env.Workers) // several of each class, if the file is sorted
	w := &worker{
		table: table, sampler: newSampler(p, int(env.ID), table.Blocks, windowBytes, leastPieces),
		trial:      trial{network: &p.network, parameters: make([]float32, p.size), meanWeight: table.Weight / float64(table.Rows)},
		transposed: make([]float32, p.penalised), gradient: make([]float32, p.size),
	}
	batchRows := w.sampler.count / p.batches
	w.parts = max(1, min(batchRows*p.size/leastPart, batchRows/(2*tileRows), mostParts))
	w.training, w.validation = w.newPass(table.Blocks, env.Threads), w.newPass(table.Validation, env.Threads)
	w.batch = w.newPass(make(input.InMemory, w.parts), env.Threads)
	return core.Computable{Compute: plugins.Worker(w.obey), State: core.Stateless}, nil
}

func (w *worker) newPass(blocks input.Blocks, threads int) *input.Pass[*accumulator] {
	return input.NewPass(blocks, mostParts, threads, func() *accumulator { return newAccumulator(&w.trial) })
}

func (w *worker) obey(_ *core.Step, o order) (r report, err error) {
	if o.Task == surveyLabels {
		return w.survey()
	}
	if len(o.Next) != w.trial.size {
		return r, fmt.Errorf("the master sent %d parameters for a network of %d", len(o.Next), w.trial.size)
	}
	copy(w.trial.parameters, o.Next) // the kernels are faster on aligned memory
	w.trial.scaling, w.trial.transposed = o.Labels, nil
	if o.Task != batchGradient {
		if err := w.validation.Run(addBlock, w.merger(&r.Validation)); err != nil {
			return r, err
		}
	}
	if o.Task != fullLoss {
		clear(w.gradient)
		w.trial.transpose(w.transposed, w.trial.parameters)
		w.trial.transposed, r.Gradient = w.transposed, w.gradient
	}
	if o.Task == batchGradient {
		err = w.sampler.batch(o.Batch, func(batch rows) error { return w.addBatch(batch, &r.Training) })
	} else {
		err = w.training.Run(addBlock, w.merger(&r.Training))
	}
	return r, err
}

func (w *worker) survey() (report, error) {
	training, err := survey(w.table.Blocks)
	if err != nil {
		return report{}, err
	}
	validation, err := survey(w.table.Validation)
	return report{Labels: []moments{training, validation}}, err
}

func addBlock(a *accumulator, _ int, block input.Block) { a.addBlock(block) }

func (w *worker) addBatch(batch rows, total *tally) error {
	n := len(batch.targets)
	return w.batch.Run(func(a *accumulator, part int, _ input.Block) {
		a.addRows(batch.slice(part*n/w.parts, (part+1)*n/w.parts, a.inputs()))
	}, w.merger(total))
}

// merger returns a function that empties an accumulator into a total and into
// the worker's gradient.
func (w *worker) merger(total *tally) func(*accumulator) {
	return func(a *accumulator) {
		total.add(a.tally)
		a.tally = tally{}
		if a.transposed != nil {
			vec.Mix(w.gradient, a.gradient, 1, 1)
			clear(a.gradient)
		}
	}
}
