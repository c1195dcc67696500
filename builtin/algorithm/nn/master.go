package nn

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/optimise"
	"github.com/guagua-go/guagua/plugins/vec"
)

type master struct {
	*plan
	env       *plugins.Env
	optimiser string
	gradient  []float32
	state
}

type state struct {
	Labels   scaling  `msgpack:"labels"`
	Progress progress `msgpack:"progress"`
	// Best is the fit with the least objective of those that were measured.
	Best fit `msgpack:"best"`
	// Partial counts the steps that some worker had no part in.
	Partial int `msgpack:"partial"`

	// Current is where the optimiser is. Adam's steps jitter, so what is measured
	// then is Average, a mean of its recent places.
	Current []float32      `msgpack:"current"`
	Average []float32      `msgpack:"average"`
	Adam    optimise.Adam  `msgpack:"adam"`
	Rprop   optimise.Rprop `msgpack:"rprop"`
	LBFGS   optimise.LBFGS `msgpack:"lbfgs"`
}

// A fit is some parameters and their losses, as the model reports them.
type fit struct {
	Parameters     []float32 `msgpack:"parameters"`
	Objective      float64   `msgpack:"objective"`
	Loss           *float64  `msgpack:"loss"`
	ValidationLoss *float64  `msgpack:"validation_loss"`
}

func newMaster(env *plugins.Env) (core.Computable, error) {
	data, err := env.Input.Description()
	if err != nil {
		return core.Computable{}, err
	}
	p, err := newPlan(env, data)
	if err != nil {
		return core.Computable{}, err
	}
	m := &master{plan: p, env: env, optimiser: optimiserKey.Get(env.Settings), gradient: make([]float32, p.size)}
	m.Current = p.draw(p.random(int(core.Master), 0))
	m.Progress.Mark = math.MaxFloat64
	return core.Computable{Compute: plugins.Master(m.update), Finish: plugins.Final(m.finish), State: plugins.Saved(&m.state)}, nil
}

func (m *master) update(step *core.Step, last order, reports iter.Seq2[core.TaskID, report]) (order, error) {
	total, err := m.addUp(last.Task, reports)
	if err != nil {
		return order{}, err
	}
	// Sums over some of the workers are another function, so only a mini-batch
	// can do without the rest.
	whole := len(step.Absent) == 0
	measured := whole && (last.Task == fullLoss || last.Task == fullGradient)
	switch {
	case last.Task == surveyLabels && !whole:
		return order{Task: surveyLabels}, nil
	case last.Task == surveyLabels:
		err = m.begin(total.Labels[0], total.Labels[1])
	case last.Task == batchGradient:
		err = m.stepAdam(total.Training, whole)
	case measured:
		err = m.observe(last.Next, total)
	}
	if err != nil {
		return order{}, err
	}
	step.Result.Halt = step.Result.Halt || m.Progress.converged()
	next := m.next(last.Task, step.Iteration+1 >= step.Iterations)
	if measured {
		m.publish(&next)
	}
	return next, nil
}

// addUp returns the workers' totals, and leaves the gradient's in m.gradient.
func (m *master) addUp(done task, reports iter.Seq2[core.TaskID, report]) (report, error) {
	var total report
	switch done {
	case surveyLabels:
		total.Labels = make([]moments, 2)
	case batchGradient, fullGradient:
		total.Gradient = m.gradient
		clear(m.gradient)
	}
	for worker, r := range reports {
		if len(r.Gradient) != len(total.Gradient) || len(r.Labels) != len(total.Labels) {
			return total, fmt.Errorf("the result of %v is not for this network of %d parameters", worker, m.size)
		}
		total.Training.add(r.Training)
		total.Validation.add(r.Validation)
		vec.Mix(total.Gradient, r.Gradient, 1, 1)
		for i, labels := range r.Labels {
			total.Labels[i].add(labels)
		}
	}
	return total, nil
}

// next sets the task for the next iteration. Adam measures its progress after
// each round, and when no more iterations are left.
func (m *master) next(done task, final bool) order {
	o := order{Task: fullGradient, Next: m.Current, Batch: m.Adam.Steps, Labels: m.Labels}
	if m.optimiser == "adam" {
		o.Task = batchGradient
		if final || done == batchGradient && m.roundIsOver() {
			o.Task, o.Next = fullLoss, m.Average
		}
	}
	return o
}

func (m *master) publish(o *order) {
	o.Parameters, o.Loss, o.ValidationLoss = m.Best.Parameters, m.Best.Loss, m.Best.ValidationLoss
	m.env.Metric("loss", *o.Loss)
	if o.ValidationLoss != nil {
		m.env.Metric("validation_loss", *o.ValidationLoss)
	}
}

// begin takes the survey of the labels. That tells the losses of a network of
// zeros, which stands as the best until another has been measured.
func (m *master) begin(training, validation moments) error {
	m.Labels, m.Average = scaling{Scale: 1}, slices.Clone(m.Current)
	loss := func(moments) float64 { return math.Log(float64(len(m.data.Classes))) }
	if m.isRegression() {
		m.Labels.Shift = training.Mean
		loss = func(labels moments) float64 { return labels.meanSquare(training.Mean) }
		if variance := loss(training); variance > 0 {
			m.Labels.Scale = math.Sqrt(variance)
		} else {
			m.Progress.Stalls = mostStalls // the labels are all the same
		}
	}
	m.Best = fit{Parameters: make([]float32, m.size), Objective: math.MaxFloat64, Loss: new(loss(training))}
	if validation.Weight > 0 {
		m.Best.ValidationLoss = new(loss(validation))
	}
	if !isFinite(m.Best.Loss) || !isFinite(m.Best.ValidationLoss) {
		return fmt.Errorf("the labels in column %s are too large to square: scale them down", m.data.Label)
	}
	return nil
}

// observe takes the totals of all rows for some parameters.
func (m *master) observe(parameters []float32, total report) error {
	objective := total.Training.Loss/total.Training.Weight + m.penalty(parameters)
	stepsBack := m.optimiser == "lbfgs" && m.Progress.Passes > 0
	if !isFinite(&objective) && !stepsBack {
		return m.diverged()
	}
	if loss := m.meanLoss(total.Training); objective < m.Best.Objective && isFinite(loss) {
		m.Best = fit{slices.Clone(parameters), objective, loss, m.meanLoss(total.Validation)}
		if !isFinite(m.Best.ValidationLoss) {
			return errValidation
		}
	}
	switch m.optimiser {
	case "rprop":
		m.Rprop.Step(m.Current, m.objectiveGradient(total.Training.Weight), m.rate)
	case "lbfgs":
		m.stepLBFGS(objective, m.objectiveGradient(total.Training.Weight))
	}
	m.Progress.Passes++
	if m.roundIsOver() {
		m.Progress.judge(m.Best.Objective, m.tolerance)
	}
	if m.Progress.converged() && !stepsBack && objective > 2*m.guessingObjective() {
		return m.diverged()
	}
	return nil
}
