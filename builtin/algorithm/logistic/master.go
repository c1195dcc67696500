package logistic

import (
	"fmt"
	"iter"
	"strings"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/optimise"
	"github.com/guagua-go/guagua/plugins/vec"
)

type master struct {
	env                *plugins.Env
	data               *input.Description
	penalty, tolerance float64
	state
}

type state struct {
	Optimiser optimise.LBFGS `msgpack:"optimiser"`
	// Loss is that of the optimiser's best point, without the penalty.
	Loss float64 `msgpack:"loss"`
	// Separated says that the best point puts every row in its class, with no
	// penalty to keep the weights from growing for ever.
	Separated bool `msgpack:"separated"`
}

func newMaster(env *plugins.Env) (core.Computable, error) {
	data, err := env.Input.Description()
	if err != nil {
		return core.Computable{}, err
	}
	if n := len(data.Classes); n != 2 {
		return core.Computable{}, fmt.Errorf("it needs two classes, but the label, column %s, has %d (%.100s): choose another with --label",
			data.Label, n, strings.Join(data.Classes, ", "))
	}
	m := &master{env: env, data: data, penalty: l2.Get(env.Settings), tolerance: tolerance.Get(env.Settings)}
	m.Optimiser.Next = make([]float64, len(data.Features)+1)
	return core.Computable{Compute: plugins.Master(m.update), Finish: plugins.Final(m.finish), State: plugins.Saved(&m.state)}, nil
}

func (m *master) update(step *core.Step, _ trial, results iter.Seq2[core.TaskID, evaluation]) (trial, error) {
	weights := m.Optimiser.Next
	total, err := addUp(results, len(weights))
	if err != nil {
		return trial{}, err
	}
	// Sums over some of the rows are another function, which would mislead the
	// optimiser. So after a partial barrier the same weights are tried again.
	if total.Rows == m.data.Rows {
		m.observe(weights, total)
		m.env.Metric("loss", m.Loss)
	}
	step.Result.Halt = step.Result.Halt || m.Separated || m.Optimiser.Converged(m.tolerance)
	return trial{Weights: m.Optimiser.Next, Loss: m.Loss}, nil
}

func (m *master) observe(weights []float64, total evaluation) {
	loss := total.Loss / float64(total.Rows)
	objective := loss
	for j, w := range weights {
		total.Gradient[j] /= float64(total.Rows)
		if j < len(weights)-1 {
			objective += m.penalty / 2 * w * w
			total.Gradient[j] += m.penalty * w
		}
	}
	if m.Optimiser.Observe(objective, total.Gradient, meanHessian(total, m.penalty)) {
		m.Loss, m.Separated = loss, m.penalty == 0 && !total.Wrong
	}
}

func addUp(results iter.Seq2[core.TaskID, evaluation], n int) (evaluation, error) {
	total := evaluation{Gradient: make([]float64, n)}
	for worker, e := range results {
		if len(e.Gradient) != n || e.Sampled > 0 && len(e.Hessian) != n*n {
			return total, fmt.Errorf("the result of %v is not for %d weights", worker, n)
		}
		total.Rows += e.Rows
		total.Loss += e.Loss
		total.Wrong = total.Wrong || e.Wrong
		vec.Add(total.Gradient, e.Gradient)
		if total.Sampled == 0 {
			total.Hessian = e.Hessian
		} else if e.Sampled > 0 {
			vec.Add(total.Hessian, e.Hessian)
		}
		total.Sampled += e.Sampled
	}
	return total, nil
}
