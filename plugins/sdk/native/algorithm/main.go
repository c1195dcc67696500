// This is the guagua command with one more algorithm. Each worker adds its
// numbers to the last sum, and the master adds up the workers.
//
//	make && ./guagua run my-plugin -i numbers.txt -c 10
package main

import (
	"iter"
	"strconv"

	"github.com/guagua-go/guagua"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

var limit = plugins.Int("my-plugin.limit", 1_000_000, "The job halts when the sum passes this.")

type result struct {
	Sum int `msgpack:"sum"`
}

func newWorker(env *plugins.Env) (core.Computable, error) {
	share := 0
	err := input.EachLine(env.Input, func(line []byte) error {
		n, err := strconv.Atoi(string(line))
		share += n
		return err
	})
	compute := func(_ *core.Step, last result) (result, error) { return result{last.Sum + share}, nil }
	return core.Computable{Compute: plugins.Worker(compute), State: core.Stateless}, err
}

func newMaster(env *plugins.Env) (core.Computable, error) {
	haltAbove := limit.Get(env.Settings)
	compute := func(step *core.Step, _ result, results iter.Seq2[core.TaskID, result]) (total result, _ error) {
		for _, r := range results {
			total.Sum += r.Sum
		}
		step.Result.Halt = total.Sum > haltAbove
		return total, nil
	}
	return core.Computable{Compute: plugins.Master(compute), State: core.Stateless}, nil
}

func main() {
	guagua.Main(plugins.Plugin{
		Name:    "my-plugin",
		Summary: "A running sum of one number on each line.",
		Options: []plugins.Option{limit},
		Input:   input.Need{Form: input.AsLines},
		Worker:  newWorker,
		Master:  newMaster,
	})
}
