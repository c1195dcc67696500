package plugintest

import (
	"errors"
	"iter"
	"testing"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// Interceptor checks an interceptor that is meant to leave alone a job whose
// loss keeps falling: on the master it must pass on every result in order,
// declare its state and keep to that, and not hide a failure.
func Interceptor(t *testing.T, p plugins.Plugin, settings plugins.Settings) {
	job := Job{MasterInterceptors: []plugins.Plugin{p}, Workers: 3, Iterations: 5, Settings: settings}
	t.Run("declares its state", func(t *testing.T) {
		in, err := p.Interceptor(Env(t, core.Task{Job: "test", Attempt: 1, Workers: 1, Iterations: 1}, settings))
		if err != nil || in.State == nil {
			t.Errorf("got state %v and error %v", in.State, err)
		}
	})
	t.Run("passes results on", func(t *testing.T) {
		job.Algorithm = digits(0)
		var got tally
		report := Run(t, job)
		if report.Decode(t, &got); got.Sum != 123_123_123_123_123 || report.Iterations != 5 {
			t.Errorf("got %d after %d iterations, want 123123123123123 after 5", got.Sum, report.Iterations)
		}
	})
	t.Run("lets a failure through", func(t *testing.T) {
		job.Algorithm = digits(3)
		if _, err := Try(t, job); !errors.Is(err, errPlanned) {
			t.Errorf("got %v, want %v", err, errPlanned)
		}
	})
}

type tally struct {
	Sum  int64   `msgpack:"sum"`
	Loss float64 `msgpack:"loss"`
}

var errPlanned = errors.New("the failure that the test planned")

// digits is an algorithm whose result spells out which results the master
// read, and in which order.
func digits(failAt int) plugins.Plugin {
	work := func(step *core.Step, _ tally) (tally, error) { return tally{Sum: int64(step.ID)}, nil }
	fold := func(step *core.Step, last tally, results iter.Seq2[core.TaskID, tally]) (tally, error) {
		if step.Iteration == failAt {
			return last, errPlanned
		}
		for _, r := range results {
			last.Sum = 10*last.Sum + r.Sum
		}
		return tally{last.Sum, 1 / float64(step.Iteration)}, nil
	}
	return plugins.Plugin{
		Name: "digits",
		Worker: func(*plugins.Env) (core.Computable, error) {
			return core.Computable{Compute: plugins.Worker(work), State: core.Stateless}, nil
		},
		Master: func(*plugins.Env) (core.Computable, error) {
			return core.Computable{Compute: plugins.Master(fold), State: core.Stateless}, nil
		},
	}
}
