package logistic

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins/input"
)

// A model is the job's final result. The probability of the second class is
// the sigmoid of Intercept plus Weights times the features, as they are in
// the input.
type model struct {
	Format    string    `msgpack:"format"`
	Version   int       `msgpack:"version"`
	Algorithm string    `msgpack:"algorithm"`
	Label     string    `msgpack:"label"`
	Classes   []any     `msgpack:"classes"`
	Features  []string  `msgpack:"features"`
	Intercept float64   `msgpack:"intercept"`
	Weights   []float64 `msgpack:"weights"`
	Loss      float64   `msgpack:"loss"`
	Rows      int64     `msgpack:"rows"`
	Converged bool      `msgpack:"converged"`
	// Note says why a fit has not converged.
	Note string `msgpack:"note,omitempty"`
}

func (m *master) finish(step *core.Step, _ trial) (model, error) {
	best := m.Optimiser.Best.X
	if best == nil {
		return model{}, errors.New("no iteration had the results of every worker, which this algorithm needs: do not let the barrier open without them")
	}
	fit := model{
		Format: "guagua-model", Version: 1, Algorithm: "logistic",
		Label: m.data.Label, Classes: classes(m.data), Intercept: best[len(best)-1], Loss: m.Loss, Rows: m.data.Rows,
	}
	for j, name := range m.data.Features {
		weight := 0.0
		if m.data.Deviations[j] > 0 {
			weight = best[j] / m.data.Deviations[j]
		}
		fit.Features, fit.Weights = append(fit.Features, name), append(fit.Weights, weight)
		if fit.Intercept -= weight * m.data.Means[j]; math.IsInf(fit.Intercept, 0) || math.IsNaN(fit.Intercept) {
			return model{}, fmt.Errorf("the weight of column %s is too large to write: scale that column up", name)
		}
	}
	switch {
	case m.Separated:
		fit.Note = "the classes are separable, so no finite weights are best: these are the first that put every row in its class. " +
			"For weights that mean something, set a penalty, such as -D " + l2.Key + "=0.01"
	case m.Optimiser.Converged(m.tolerance):
		fit.Converged = true
	default:
		fit.Note = fmt.Sprintf("the fit had not converged when it stopped at iteration %d: allow more with -c", step.Iteration)
	}
	if fit.Note != "" {
		m.env.Log.Warn(fit.Note)
	}
	return fit, nil
}

// classes returns numbers as numbers.
func classes(data *input.Description) []any {
	var all []any
	for _, class := range data.Classes {
		if number, err := strconv.ParseFloat(class, 64); data.NumericClasses && err == nil {
			all = append(all, number)
		} else {
			all = append(all, class)
		}
	}
	return all
}
