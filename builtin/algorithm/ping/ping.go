// Package ping is an algorithm that computes next to nothing, to measure what
// an iteration itself costs.
package ping

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/vec"
	"github.com/guagua-go/guagua/serializer"
)

var (
	floats = plugins.Int("ping.floats", 1, "How many floats each result holds.").AtLeast("1").AtMost("134217728")
	delay  = plugins.Duration("ping.delay", "0", "How long each worker sleeps in an iteration.")
)

// Plugin is the ping algorithm.
var Plugin = plugins.Plugin{
	Name:    "ping",
	Summary: "Each worker returns a vector of ones, and the master adds them to its own. It needs no input.",
	Options: []plugins.Option{floats, delay},
	Worker:  newWorker,
	Master:  newMaster,
}

type vector struct {
	Values serializer.View[float64] `msgpack:"values"`
}

type result struct {
	Sum float64 `msgpack:"sum"`
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	ones, pause := vector{slices.Repeat([]float64{1}, floats.Get(env.Settings))}, delay.Get(env.Settings)
	compute := func(*core.Step, vector) (vector, error) {
		if pause > 0 {
			select {
			case <-time.After(pause):
			case <-env.Context.Done():
			}
		}
		return ones, nil
	}
	return core.Computable{Compute: plugins.Worker(compute), State: core.Stateless}, nil
}

func newMaster(env *plugins.Env) (core.Computable, error) {
	sum := make([]float64, floats.Get(env.Settings))
	compute := func(_ *core.Step, last vector, results iter.Seq2[core.TaskID, vector]) (vector, error) {
		clear(sum[copy(sum, last.Values):])
		for worker, r := range results {
			if len(r.Values) != len(sum) {
				return vector{}, fmt.Errorf("%v sent %d floats, not %d", worker, len(r.Values), len(sum))
			}
			vec.Add(sum, r.Values)
		}
		return vector{sum}, nil
	}
	finish := func(_ *core.Step, last vector) (result, error) { return result{last.Values[0]}, nil }
	return core.Computable{Compute: plugins.Master(compute), Finish: plugins.Final(finish), State: core.Stateless}, nil
}
