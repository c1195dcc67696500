package kmeans

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

const outputDir = "guagua.output.dir"

type worker struct {
	env                  *plugins.Env
	table                *input.Table
	training, validation *placer

	// A worker that a partial barrier left behind is asked the same again, and
	// is in time if it has the answer ready.
	asked    request
	answered answer
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	table, err := env.Input.Table(nil)
	if err != nil {
		return core.Computable{}, err
	}
	w := &worker{
		env: env, table: table,
		training:   newPlacer(table.Blocks, table.Width(), env.Threads),
		validation: newPlacer(table.Validation, table.Width(), env.Threads),
	}
	return core.Computable{Compute: plugins.Worker(w.compute), Finish: w.tag, State: core.Stateless, Closing: true}, nil
}

func (w *worker) compute(_ *core.Step, last progress) (a answer, err error) {
	r := last.Next
	if r.Number == 0 {
		if r, err = firstRequest(w.env, &w.table.Description); err != nil {
			return a, err
		}
	}
	if r.Number != w.asked.Number || r.Draw != w.asked.Draw || r.Seeding != w.asked.Seeding || !slices.Equal(r.Points, w.asked.Points) {
		if a, err = w.answer(r); err != nil {
			return a, err
		}
		w.asked, w.answered = r, a
	}
	return w.answered, nil
}

func (w *worker) answer(r request) (a answer, err error) {
	if r.Number == 1 {
		a.Given = r.Points
	}
	var visit visitor
	lottery := newLottery(r, newRandom(w.env, r))
	if r.Draw > 0 {
		visit = lottery.enter
	}
	if len(r.Points) > 0 {
		a.Training, err = w.training.place(r.Points, visit)
	} else {
		index := 0
		err = input.Each(w.table.Blocks, func(block input.Block) {
			lottery.enter(index, block, nil)
			index++
		})
	}
	a.Drawn = winners(lottery.tickets, r.Draw)
	if err == nil && !r.Seeding && w.table.ValidationRows > 0 {
		a.Validation, err = w.validation.place(r.Points, nil)
		a.Validation.Offsets = nil
	}
	return a, err
}

// tag emits each row's cluster, if there is a folder for them.
func (w *worker) tag(step *core.Step) error {
	if w.env.Settings[outputDir] == "" {
		return nil
	}
	last, err := plugins.Read[progress](step.Master)
	if err != nil {
		return fmt.Errorf("reading the master's result: %w", err)
	} else if len(last.Fit.Centroids) == 0 {
		return errNoFit
	}
	if _, err := w.training.place(last.Fit.Centroids, nil); err != nil {
		return err
	}
	var line []byte
	for _, block := range w.training.nearest {
		for _, c := range block {
			line = strconv.AppendInt(line[:0], int64(c), 10)
			if err := w.env.Emit(line); err != nil {
				return err
			}
		}
	}
	return nil
}
