// Logistic regression with two classes. In each iteration the workers evaluate
// one set of weights on all their rows, and the master's L-BFGS chooses the next.
//
//	make && guagua run plugin.wasm -i data.csv --label diagnosis -D logistic-go.l2=0.01
//
// The host parses and standardises the table, and its kernels do all the work
// on rows, so a pass takes about as long as in native code.
package main

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua"

var (
	l2        = guagua.Float("logistic-go.l2", 0, "The L2 penalty on the weights of the standardised features.").AtLeast("0")
	tolerance = guagua.Float("logistic-go.tolerance", 1e-8, "The fit has converged when the gradient's length is at most this.").AtLeast("0")
)

func init() {
	guagua.Register(guagua.Plugin{
		Name:       "logistic-go",
		Summary:    "Logistic regression with two classes, in Go.",
		Options:    []guagua.Option{l2, tolerance},
		Input:      guagua.Need{Form: guagua.AsTable, Label: guagua.Class, Standardise: true},
		Iterations: 1000,
		Worker:     newWorker,
		Master:     newMaster,
	})
}

// A trial is the master's result.
type trial struct {
	// Weights, with the intercept last, are to be evaluated next.
	Weights []float64 `msgpack:"weights"`
	// Loss is the mean log-loss of the best weights so far.
	Loss float64 `msgpack:"loss"`
}

// An evaluation is a worker's result: sums over its rows.
type evaluation struct {
	Rows     int64     `msgpack:"rows"`
	Loss     float64   `msgpack:"loss"`
	Gradient []float64 `msgpack:"gradient"`
}

func main() {}
