package nn

import (
	"errors"
	"fmt"
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

var errValidation = errors.New("the validation loss overflows: look for a validation row with values far beyond those of the training rows")

func (m *master) isRegression() bool { return len(m.data.Classes) == 0 }

func (m *master) penalty(parameters []float32) float64 {
	squares := 0.0
	for _, w := range parameters[:m.penalised] {
		squares += float64(w) * float64(w)
	}
	return m.l2 / 2 * squares
}

// objectiveGradient turns the workers' sum at Current, over rows of a total
// weight, into the gradient of the mean loss and the penalty.
func (m *master) objectiveGradient(weight float64) []float32 {
	n, share := m.penalised, float32(1/weight)
	vec.Mix(m.gradient[:n], m.Current[:n], share, float32(m.l2))
	vec.Mix(m.gradient[n:], m.Current[n:], share, 0)
	return m.gradient
}

// meanLoss is in the labels' own units, and nil for rows that weigh nothing.
func (m *master) meanLoss(t tally) *float64 {
	if t.Weight == 0 {
		return nil
	}
	loss := t.Loss / t.Weight
	if m.isRegression() {
		loss *= 2 * m.Labels.Scale * m.Labels.Scale
	}
	return &loss
}

// guessingObjective is that of a network of zeros.
func (m *master) guessingObjective() float64 {
	if m.isRegression() {
		return 0.5
	}
	return math.Log(float64(len(m.data.Classes)))
}

func (m *master) diverged() error {
	return fmt.Errorf("training has diverged: set %s well below %.2g, or use %s=lbfgs", rateKey.Key, m.rate, optimiserKey.Key)
}

// isFinite is true of no number at all.
func isFinite(x *float64) bool { return x == nil || math.Abs(*x) <= math.MaxFloat64 }
