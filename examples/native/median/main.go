// Median is the guagua command with one more algorithm. It finds the median of
// a column by bisection: in each iteration the workers count the values up to a
// guess, and the master halves the range that is left.
//
//	go run ./examples/native/median run median -i examples/data/numbers.txt
package main

import (
	"iter"

	"github.com/guagua-go/guagua"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

var median = plugins.Plugin{
	Name:       "median",
	Summary:    "Finds the lower median of the first column.",
	Input:      input.Need{Form: input.AsTable},
	Iterations: 2000,
	Worker:     newWorker,
	Master:     newMaster,
}

// The median is above Low, and at most High.
type bounds struct {
	Low  float64 `msgpack:"low"`
	High float64 `msgpack:"median"`
}

func (b bounds) guess() float64 { return b.Low/2 + b.High/2 }

func newWorker(env *plugins.Env) (core.Computable, error) {
	table, err := env.Input.Table(nil)
	count := func(_ *core.Step, last bounds) (below int64, err error) {
		err = input.Each(table.Blocks, func(block input.Block) {
			for row := range block.Rows {
				if block.Features[row*table.Width()] <= last.guess() {
					below++
				}
			}
		})
		return below, err
	}
	return core.Computable{Compute: plugins.Worker(count), State: core.Stateless}, err
}

func newMaster(env *plugins.Env) (core.Computable, error) {
	data, err := env.Input.Description()
	halve := func(step *core.Step, b bounds, counts iter.Seq2[core.TaskID, int64]) (bounds, error) {
		var below int64
		for _, n := range counts {
			below += n
		}
		switch mean, deviation := data.Means[0], data.Deviations[0]; {
		case step.Iteration == 1: // a median lies within one deviation of the mean
			b = bounds{mean - 2*deviation, mean + 2*deviation}
		case 2*below >= data.Rows:
			b.High = b.guess()
		default:
			b.Low = b.guess()
		}
		step.Result.Halt = b.guess() == b.Low || b.guess() == b.High
		return b, nil
	}
	return core.Computable{Compute: plugins.Master(halve), State: core.Stateless}, err
}

func main() { guagua.Main(median) }
