package nn

import (
	"errors"
	"fmt"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins/model"
)

// finish takes the fit in the last result, which an interceptor may have chosen.
// A job that was halted between two passes has none there.
func (m *master) finish(step *core.Step, last order) (model.Model, error) {
	best := fit{Parameters: last.Parameters, Loss: last.Loss, ValidationLoss: last.ValidationLoss}
	if best.Loss == nil {
		best = m.Best
	}
	if best.Loss == nil {
		return model.Model{}, errors.New("no iteration had the results of every worker, which the first one needs: let the barrier wait longer")
	}
	trained := model.New("nn", m.data)
	trained.Loss, trained.ValidationLoss = best.Loss, best.ValidationLoss
	trained.Network = &model.Network{
		Shift: m.data.Means, Scale: m.data.Scales(), Layers: m.export(best.Parameters),
		Activation: activationKey.Get(m.env.Settings), LabelShift: m.Labels.Shift, LabelScale: m.Labels.Scale,
	}
	switch {
	case m.Partial > 0:
		trained.Note = fmt.Sprintf("%d of %d steps left out the rows of slow workers, which may bias the fit: let the barrier wait longer", m.Partial, m.Adam.Steps)
	case m.Progress.converged():
		trained.Converged = true
	case step.Iteration < step.Iterations:
		trained.Note = fmt.Sprintf("the job was halted at iteration %d, before the training loss had settled", step.Iteration)
	default:
		trained.Note = fmt.Sprintf("the fit had not converged when it stopped at iteration %d: allow more with -c", step.Iteration)
	}
	if trained.Note != "" {
		m.env.Log.Warn(trained.Note)
	}
	return trained, nil
}
