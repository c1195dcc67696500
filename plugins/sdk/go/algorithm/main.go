// A running sum. Each worker adds its numbers to the last sum, and the master
// adds up the workers.
//
//	make && guagua run plugin.wasm -i numbers.txt -c 10
package main

import (
	"errors"
	"iter"
	"strconv"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
)

var limit = guagua.Int("my-plugin.limit", 1_000_000, "The job halts when the sum passes this.")

func init() {
	guagua.Register(guagua.Plugin{
		Name:    "my-plugin",
		Summary: "A running sum of one number on each line.",
		Options: []guagua.Option{limit},
		Input:   guagua.Need{Form: guagua.AsLines},
		Worker:  newWorker,
		Master:  newMaster,
	})
}

type result struct {
	Sum int `msgpack:"sum"`
}

func newWorker(env *guagua.Env) (guagua.Computable, error) {
	share := 0
	err := env.EachLine(func(line []byte) error {
		n, err := strconv.Atoi(string(line))
		if err != nil {
			return errors.New("this is not a whole number: write one on each line")
		}
		share += n
		return nil
	})
	compute := func(_ *guagua.Step, last result) (result, error) {
		return result{last.Sum + share}, nil
	}
	return guagua.Computable{Compute: guagua.Worker(compute), State: guagua.Stateless}, err
}

func newMaster(env *guagua.Env) (guagua.Computable, error) {
	haltAbove := limit.Get(env)
	compute := func(step *guagua.Step, _ result, results iter.Seq2[guagua.TaskID, result]) (result, error) {
		sum := 0
		for _, r := range results {
			sum += r.Sum
		}
		step.SetHalt(sum > haltAbove)
		return result{sum}, nil
	}
	return guagua.Computable{Compute: guagua.Master(compute), State: guagua.Stateless}, nil
}

func main() {} // A guest's main never runs.
