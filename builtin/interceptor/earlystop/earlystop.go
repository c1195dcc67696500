// Package earlystop is the interceptor that halts a job whose loss has stopped
// falling, and ends it on its best result.
package earlystop

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

var (
	patience = plugins.Int("early-stop.patience", 10, "The job halts after this many losses in a row that are no improvement.").AtLeast("1")
	delta    = plugins.Float("early-stop.delta", 0, "A loss is an improvement if it is more than this below the last that was one.").AtLeast("0")
)

// Plugin is the early-stop interceptor.
var Plugin = plugins.Plugin{
	Name:        "early-stop",
	Summary:     "On the master, halts a job whose validation loss, or else loss, has stopped falling, and ends it on its best result.",
	Options:     []plugins.Option{patience, delta},
	Interceptor: newStopper,
}

type stopper struct {
	env      *plugins.Env
	patience int
	delta    float64
	state
}

type state struct {
	// Best is the result with the lowest Loss, which came in Iteration.
	Best      []byte  `msgpack:"best"`
	Loss      float64 `msgpack:"loss"`
	Iteration int     `msgpack:"iteration"`
	// Validated says that the losses are validation losses.
	Validated bool `msgpack:"validated"`
	// Mark is the last loss that was an improvement, so small gains can add up to
	// one, and Waited counts the losses since.
	Mark   float64 `msgpack:"mark"`
	Waited int     `msgpack:"waited"`
}

func newStopper(env *plugins.Env) (core.Interceptor, error) {
	if env.ID != core.Master {
		return core.Interceptor{}, errors.New("it belongs among the master's interceptors")
	}
	s := &stopper{env: env, patience: patience.Get(env.Settings), delta: delta.Get(env.Settings)}
	return core.Interceptor{BeforeIteration: checkPlace, AfterIteration: s.judge, State: plugins.Saved(&s.state)}, nil
}

// checkPlace refuses a place from which a result is seen only once it has been sent.
func checkPlace(step *core.Step) error {
	if step.Results == nil {
		return errors.New("it must come after the coordinator: list it in guagua.master.interceptors")
	}
	return nil
}

func (s *stopper) judge(step *core.Step) error {
	loss, validation, err := losses(step.Result.Bytes())
	if err != nil {
		return err
	}
	if validation != nil && !s.Validated {
		s.state = state{Validated: true} // the two kinds cannot be compared
	} else if s.Validated {
		loss = nil
	}
	if watched := cmp.Or(validation, loss); watched != nil {
		s.observe(*watched, step)
	}
	if s.Waited >= s.patience {
		s.env.Log.Info(fmt.Sprintf("halting at iteration %d: the %s has stopped improving (%s is %d)", step.Iteration, s.watched(), patience.Key, s.patience))
		step.Result.Halt = true
	}
	if step.Result.Halt || step.Iteration >= step.Iterations {
		s.putBack(step)
	}
	return nil
}

func (s *stopper) observe(loss float64, step *core.Step) {
	s.Waited++
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return
	}
	first := s.Iteration == 0
	if first || loss < s.Mark-s.delta {
		s.Mark, s.Waited = loss, 0
	}
	// Of equal results, the later may know that it has converged.
	if first || loss <= s.Loss {
		s.Best, s.Loss, s.Iteration = append(s.Best[:0], step.Result.Bytes()...), loss, step.Iteration
	}
}

func (s *stopper) putBack(step *core.Step) {
	if s.Iteration == 0 {
		s.env.Log.Warn("no result of the master had a finite loss or validation_loss, so there was no best one to keep")
		return
	}
	step.Result.Set(core.Result{Data: s.Best, Halt: step.Result.Halt})
	s.env.Log.Info(fmt.Sprintf("keeping the result of iteration %d, whose %s of %.6g is the lowest", s.Iteration, s.watched(), s.Loss))
}

func (s *stopper) watched() string {
	if s.Validated {
		return "validation loss"
	}
	return "loss"
}

// losses returns a result's two figures, each nil if it is absent or not a
// number. It walks the result, which may have any shape and is not copied.
func losses(result []byte) (loss, validation *float64, err error) {
	if len(result) == 0 {
		return nil, nil, nil
	}
	var key []byte
	depth := 0
	err = serializer.Walk(result, func(t serializer.Token) {
		switch t.Kind {
		case serializer.Map, serializer.Array:
			depth++
		case serializer.MapEnd, serializer.ArrayEnd:
			depth--
		case serializer.Float64, serializer.Float32, serializer.Int, serializer.Uint:
			if depth == 1 && string(key) == "loss" {
				loss = new(t.Float())
			} else if depth == 1 && string(key) == "validation_loss" {
				validation = new(t.Float())
			}
		}
		if key = nil; t.Kind == serializer.Key {
			key = t.Bytes
		}
	})
	return loss, validation, err
}
