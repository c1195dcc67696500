package glm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins/model"
)

// finish uses the last result alone, which early stopping may have replaced.
func (m *master) finish(step *core.Step, last report) (model.Model, error) {
	best, result := last.Best, model.New(m.algorithm.name, m.data)
	if best.Iteration == 0 {
		return result, errors.New("some worker never answered in time, and this algorithm needs them all: allow more iterations with -c, or a longer wait at the barrier")
	}
	if best.ValidationLoss != nil && !finite(*best.ValidationLoss) {
		return result, errors.New("the loss of the validation rows overflows: look for values in them that are far beyond those of the training rows")
	}
	all := make([]float64, m.size())
	copy(all, best.Weights)
	unitsOf(m.data).toInput(all)
	if slices.ContainsFunc(all, func(x float64) bool { return !finite(x) }) {
		return result, errors.New("a weight is too large to write: scale the label down, or the smallest columns up")
	}
	var weights [][]float64
	var intercepts []float64
	for k := range m.outputs {
		features, intercept := m.output(all, k)
		weights, intercepts = append(weights, features), append(intercepts, *intercept+best.Shift)
	}
	result.Weights, result.Intercept = weights, intercepts
	if m.outputs == 1 {
		result.Weights, result.Intercept = weights[0], intercepts[0]
	}
	result.Loss, result.ValidationLoss = &best.Loss, best.ValidationLoss
	if result.Converged = best.Verdict == converged; !result.Converged {
		result.Note = m.note(step, best)
		m.env.Log.Warn(result.Note)
	}
	return result, nil
}

func (m *master) note(step *core.Step, best fit) string {
	penalty := "set a penalty, such as -D " + m.algorithm.l2.Key + "=0.01"
	switch {
	case best.Verdict == separable:
		return "the classes are separable, so no finite weights are best: these are the first that put every row in its class. " +
			"For weights that mean something, " + penalty
	case best.Verdict == partlySeparable:
		return "some rows are separable from the other classes, so no finite weights are best: the loss has stopped falling, " +
			"but some weights would grow for ever. For weights that mean something, " + penalty
	case best.Verdict == stuck:
		return "rounding errors stopped the fit before it had converged: remove extreme values, or " + penalty
	case step.Iteration < step.Iterations || best.Iteration < m.Best.Iteration:
		return fmt.Sprintf("the fit was stopped early, with the weights of iteration %d", best.Iteration)
	}
	return fmt.Sprintf("the fit had not converged when it stopped at iteration %d: allow more with -c", step.Iteration)
}

func finite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }
