package guagua

import (
	"errors"
	"iter"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// A Computable is the user's computation in one task, worker or master.
type Computable struct {
	// Compute writes this iteration's result. See [Worker] and [Master].
	Compute func(step *Step) error
	// Finish, which may be nil, runs once after the last iteration. What the
	// master's leaves in step.Result is the job's result. See [Final].
	Finish func(step *Step) error
	State  State
}

// Worker adapts a typed function to Computable.Compute. M is the master's
// result and W a worker's; last is zero in iteration 1. Here and in the other
// adapters, values are decoded afresh and are safe to keep.
func Worker[M, W any](compute func(step *Step, last M) (W, error)) func(*Step) error {
	return func(step *Step) error {
		last, err := Read[M](step.Master)
		if err != nil {
			return during("reading the master's result", err)
		}
		own, err := compute(step, last)
		if err == nil {
			err = Write(step.Result, own)
		}
		return err
	}
}

// Master adapts a typed function to Computable.Compute. The results come in
// worker order, and can be ranged over once.
func Master[M, W any](compute func(step *Step, last M, results iter.Seq2[TaskID, W]) (M, error)) func(*Step) error {
	return Worker(func(step *Step, last M) (M, error) {
		var results stream[W]
		own, err := compute(step, last, results.all)
		if results.err != nil {
			err = results.err
		}
		return own, err
	})
}

// Final adapts a typed function to the master's Computable.Finish, to turn the
// last master result into the job's.
func Final[M, R any](finish func(step *Step, last M) (R, error)) func(*Step) error {
	return Worker(finish)
}

// Results yields the workers' results undecoded, to a master's Compute that
// needs their bytes or their votes. Each is valid for its turn of the loop.
func (*Step) Results() iter.Seq2[TaskID, Result] {
	return func(yield func(TaskID, Result) bool) {
		for {
			worker := TaskID(host.NextResult())
			if worker == 0 || !yield(worker, Result{host.Worker}) {
				return
			}
		}
	}
}

type stream[W any] struct {
	ranged bool
	err    error
}

func (s *stream[W]) all(yield func(TaskID, W) bool) {
	if s.ranged {
		s.err = errors.New("a master can range over the workers' results only once: keep what a second pass needs")
		return
	}
	s.ranged = true
	for worker, result := range current.Results() {
		value, err := Read[W](result)
		if err != nil {
			s.err = during("reading the result of "+worker.String(), err)
		}
		if err != nil || !yield(worker, value) {
			return
		}
	}
}

func installComputable(c Computable, err error) (State, error) {
	if err == nil && c.Compute == nil {
		err = errors.New("its Computable has no Compute function")
	}
	handlers[hookCompute] = func(int) (int, error) {
		collectBesideTable()
		return 0, c.Compute(&current)
	}
	handleStep(hookFinish, c.Finish)
	return c.State, err
}

// handleStep has f, unless it is nil, run a hook.
func handleStep(hook int, f func(*Step) error) {
	if f != nil {
		handlers[hook] = func(int) (int, error) { return 0, f(&current) }
	}
}
