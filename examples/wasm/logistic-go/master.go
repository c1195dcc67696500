package main

import (
	"errors"
	"iter"
	"math"
	"strconv"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/vec"
)

type master struct {
	env                *guagua.Env
	penalty, tolerance float64
	state
}

// A state is what a checkpoint holds.
type state struct {
	Optimiser lbfgs
	// Loss is that of the optimiser's best point, without the penalty.
	Loss float64
}

func newMaster(env *guagua.Env) (guagua.Computable, error) {
	if n := len(env.Table.Classes); n != 2 {
		return guagua.Computable{}, errors.New("it needs two classes, but the label, column " + env.Table.Label +
			", has " + strconv.Itoa(n) + ": choose another with --label")
	}
	m := &master{env: env, penalty: l2.Get(env), tolerance: tolerance.Get(env)}
	m.Optimiser.Next = make([]float64, len(env.Table.Features)+1)
	return guagua.Computable{Compute: guagua.Master(m.update), Finish: guagua.Final(m.finish), State: guagua.Saved(&m.state)}, nil
}

func (m *master) update(step *guagua.Step, _ trial, results iter.Seq2[guagua.TaskID, evaluation]) (trial, error) {
	total := evaluation{Gradient: make([]float64, len(m.Optimiser.Next))}
	for _, e := range results {
		total.Rows += e.Rows
		total.Loss += e.Loss
		vec.Add(total.Gradient, e.Gradient)
	}
	// After a partial barrier the sums are of another function, so the same
	// weights are tried again.
	if total.Rows == m.env.Table.Rows {
		m.observe(total)
		m.env.Metric("loss", m.Loss)
		step.SetHalt(m.separated() || m.Optimiser.converged(m.tolerance))
	}
	return trial{m.Optimiser.Next, m.Loss}, nil
}

// observe gives the optimiser the mean loss, with a penalty on all but the intercept.
func (m *master) observe(total evaluation) {
	rows, weights := float64(total.Rows), m.Optimiser.Next[:len(m.env.Table.Features)]
	for j := range total.Gradient {
		total.Gradient[j] /= rows
	}
	for j, w := range weights {
		total.Gradient[j] += m.penalty * w
	}
	if loss := total.Loss / rows; m.Optimiser.observe(loss+m.penalty/2*dot(weights, weights), total.Gradient) {
		m.Loss = loss
	}
}

// separated reports whether the weights would grow for ever. One row in the
// wrong class costs ln 2 or more, so a smaller total proves that there is none.
func (m *master) separated() bool {
	return m.penalty == 0 && m.Loss*float64(m.env.Table.Rows) < math.Ln2
}

// A model is the job's result. The probability of the second class is the
// sigmoid of Intercept plus Weights times the features, as they are in the input.
type model struct {
	Classes   []string  `msgpack:"classes"`
	Intercept float64   `msgpack:"intercept"`
	Weights   []float64 `msgpack:"weights"`
	Loss      float64   `msgpack:"loss"`
	Rows      int64     `msgpack:"rows"`
	Converged bool      `msgpack:"converged"`
}

func (m *master) finish(*guagua.Step, trial) (model, error) {
	best, table := m.Optimiser.Best, m.env.Table
	if best == nil {
		return model{}, errors.New("no iteration had the results of every worker: do not let the barrier open without them")
	}
	fit := model{Classes: table.Classes, Intercept: best[len(best)-1], Weights: make([]float64, len(best)-1), Loss: m.Loss, Rows: table.Rows}
	for j, feature := range table.Features {
		if feature.Deviation > 0 {
			fit.Weights[j] = best[j] / feature.Deviation
			fit.Intercept -= fit.Weights[j] * feature.Mean
		}
	}
	if m.separated() {
		m.env.Log.Warn("the classes are separable, so no finite weights are best: set a penalty with " + l2.Key)
	} else if fit.Converged = m.Optimiser.converged(m.tolerance); !fit.Converged {
		m.env.Log.Warn("the fit has not converged: allow more iterations with -c, or set a penalty with " + l2.Key)
	}
	return fit, nil
}
