// Package runningsum is the example of Java's Guagua. With W workers,
// M(n) = W x M(n-1) + the total of the data.
package runningsum

import (
	"errors"
	"fmt"
	"iter"
	"strconv"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

const haltAbove = 1_000_000

// Plugin is the running-sum algorithm.
var Plugin = plugins.Plugin{
	Name:    "running-sum",
	Summary: "Each worker adds its numbers to the last sum, and the master adds up the workers, until the sum passes a million.",
	Aliases: []string{"ml.shifu.guagua.example.sum.SumWorker", "ml.shifu.guagua.example.sum.SumMaster", "ml.shifu.guagua.example.sum.SumSequenceFileWorker"},
	Input:   input.Need{Form: input.AsLines},
	Worker:  newWorker,
	Master: func(*plugins.Env) (core.Computable, error) {
		return core.Computable{Compute: plugins.Master(fold), State: core.Stateless}, nil
	},
}

type result struct {
	Sum int64 `msgpack:"sum"`
}

func (r *result) add(n int64) error {
	sum := r.Sum + n
	if (sum < r.Sum) != (n < 0) {
		return errors.New("the sum does not fit in 64 bits")
	}
	r.Sum = sum
	return nil
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	var share result
	err := input.EachLine(env.Input, func(line []byte) error {
		n, err := strconv.ParseInt(string(line), 10, 64)
		if err != nil {
			return fmt.Errorf("%.40q is not a whole number of 64 bits: write one on each line", line)
		}
		return share.add(n)
	})
	compute := func(_ *core.Step, last result) (result, error) {
		err := last.add(share.Sum)
		return last, err
	}
	return core.Computable{Compute: plugins.Worker(compute), State: core.Stateless}, err
}

func fold(step *core.Step, _ result, results iter.Seq2[core.TaskID, result]) (total result, err error) {
	for _, r := range results {
		if err := total.add(r.Sum); err != nil {
			return total, err
		}
	}
	step.Result.Halt = total.Sum > haltAbove
	return total, nil
}
