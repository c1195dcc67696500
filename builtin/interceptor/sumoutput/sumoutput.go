// Package sumoutput is the interceptor with which Java's sum example writes
// its answer.
package sumoutput

import (
	"errors"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

var output = plugins.OutputFile("guagua.sum.output", "The file in which sum-output writes the sum.")

// Plugin is the sum-output interceptor.
var Plugin = plugins.Plugin{
	Name:        "sum-output",
	Summary:     "On the master of a job that succeeds, writes the result's sum to a file, as one line.",
	Aliases:     []string{"ml.shifu.guagua.example.sum.SumOutput"},
	Options:     []plugins.Option{output},
	Interceptor: newSumOutput,
}

func newSumOutput(env *plugins.Env) (core.Interceptor, error) {
	path := output.Get(env.Settings)
	if env.ID != core.Master {
		return core.Interceptor{}, errors.New("it belongs among the master's interceptors")
	} else if path == "" {
		return core.Interceptor{}, fmt.Errorf("set %s to the file to write", output.Key)
	}
	write := func(step *core.Step, outcome core.Outcome) error {
		if outcome != core.Succeeded {
			return nil
		}
		result, err := plugins.Read[struct {
			Sum any `msgpack:"sum"`
		}](step.Result.Result())
		if err != nil {
			return err
		}
		return env.Files.Write(path, 0o666, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, result.Sum)
			return err
		})
	}
	return core.Interceptor{AfterApplication: write, State: core.Stateless}, nil
}
