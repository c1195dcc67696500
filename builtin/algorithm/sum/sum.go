// Package sum adds up one number on each line, without rounding, so that the
// total does not depend on how the lines are shared out.
package sum

import (
	"errors"
	"iter"
	"math/big"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

// Plugin is the sum algorithm.
var Plugin = plugins.Plugin{
	Name:       "sum",
	Summary:    "Adds up one number on each line, exactly.",
	Input:      input.Need{Form: input.AsLines},
	Iterations: 1,
	Worker:     newWorker,
	Master: func(*plugins.Env) (core.Computable, error) {
		return core.Computable{Compute: plugins.Master(fold), State: core.Stateless}, nil
	},
}

// A share is a worker's total, as a fraction in text.
type share struct {
	Exact string `msgpack:"exact"`
}

type result struct {
	// Sum is an integer if it can be, in digits if it passes 64 bits, and
	// otherwise the nearest float.
	Sum any `msgpack:"sum"`
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	var t total
	err := input.EachLine(env.Input, t.add)
	mine := share{t.value().RatString()}
	compute := func(*core.Step, result) (share, error) { return mine, nil }
	return core.Computable{Compute: plugins.Worker(compute), State: core.Stateless}, err
}

func fold(step *core.Step, _ result, shares iter.Seq2[core.TaskID, share]) (result, error) {
	step.Result.Halt = true
	var sum big.Rat
	for _, s := range shares {
		part, ok := new(big.Rat).SetString(s.Exact)
		if !ok {
			return result{}, errors.New("a worker's result is not that of sum")
		}
		sum.Add(&sum, part)
	}
	switch {
	case !sum.IsInt():
		nearest, _ := sum.Float64()
		return result{nearest}, nil
	case sum.Num().IsInt64():
		return result{sum.Num().Int64()}, nil
	case sum.Num().IsUint64():
		return result{sum.Num().Uint64()}, nil
	}
	return result{sum.Num().String()}, nil
}
