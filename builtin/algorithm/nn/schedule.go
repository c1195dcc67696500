package nn

import (
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

// Training goes in rounds, and ends when enough of them have stalled.
const (
	// A round of Adam is whole epochs, and at least leastSteps steps. A round of
	// the other optimisers is roundPasses passes.
	leastSteps  = 200
	roundPasses = 20
	mostStalls  = 4
	// slowing multiplies Adam's rate after each stall.
	slowing = 0.4
	// smallObjective is where gains stop being judged against the objective,
	// which would otherwise chase zero for ever.
	smallObjective = 0.01
)

type progress struct {
	Passes int `msgpack:"passes"`
	Stalls int `msgpack:"stalls"`
	// Mark is the best objective as of the last round.
	Mark float64 `msgpack:"mark"`
}

// judge ends a round.
func (p *progress) judge(best, tolerance float64) {
	if p.Mark-best <= tolerance*max(best, smallObjective) {
		p.Stalls++
	}
	p.Mark = best
}

func (p *progress) converged() bool { return p.Stalls >= mostStalls }

func (m *master) roundIsOver() bool {
	if m.optimiser != "adam" {
		return m.Progress.Passes%roundPasses == 0
	}
	epochs := (leastSteps + m.batches - 1) / m.batches
	return m.Adam.Steps%(epochs*m.batches) == 0
}

func (m *master) stepAdam(batch tally, whole bool) error {
	if !isFinite(&batch.Loss) {
		return m.diverged()
	}
	if !whole {
		m.Partial++
	}
	// Dividing by the batch's own weight would be unfair to heavy rows.
	gradient := m.objectiveGradient(float64(m.data.Rows) / float64(m.batches))
	m.Adam.Step(m.Current, gradient, m.rate*math.Pow(slowing, float64(m.Progress.Stalls)))
	// The average reaches back over about a tenth of the steps, but not far
	// beyond a round.
	share := 1 / min(1+float32(m.Adam.Steps-1)/10, float32(min(max(leastSteps, m.batches), 1000)))
	vec.Mix(m.Average, m.Current, 1-share, share)
	return nil
}

func (m *master) stepLBFGS(objective float64, gradient []float32) {
	m.LBFGS.Next = widen(m.Current) // which is what was measured
	m.LBFGS.Observe(objective, widen(gradient), nil)
	vec.Narrow(m.Current, m.LBFGS.Next)
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}
