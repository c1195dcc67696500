// Library is an interceptor that the stock command loads by its path. Both must
// be built with cgo, from the same checkout and with the same flags.
//
//	go build -buildmode=plugin -o patience.so ./examples/native/library
//	guagua run ping -c 1000000000 -D guagua.master.interceptors=patience.so -D patience.limit=1s
package main

import (
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

var limit = plugins.Duration("patience.limit", "1h", "How long the master's latest attempt may go on iterating.")

// Plugin is the symbol that the command looks for.
var Plugin = plugins.Plugin{
	Name:    "patience",
	Summary: "Halts the job when its time is up, with the result that it has by then.",
	Options: []plugins.Option{limit},
	Interceptor: func(env *plugins.Env) (core.Interceptor, error) {
		deadline := time.Now().Add(limit.Get(env.Settings))
		halt := func(step *core.Step) error {
			step.Result.Halt = step.Result.Halt || time.Now().After(deadline)
			return nil
		}
		return core.Interceptor{AfterIteration: halt, State: core.Stateless}, nil
	},
}

func main() {}
