// Package logistic is two-class logistic regression, by L-BFGS on standardised
// features. Each iteration evaluates one set of weights on every row.
package logistic

import (
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

var (
	l2        = plugins.Float("logistic.l2", 0, "The L2 penalty on the weights of the standardised features.").AtLeast("0")
	tolerance = plugins.Float("logistic.tolerance", 1e-8, "The fit has converged when no part of the gradient exceeds this.").AtLeast("0")
)

// Plugin is the logistic algorithm.
var Plugin = plugins.Plugin{
	Name:       "logistic",
	Summary:    "Logistic regression with two classes.",
	Options:    []plugins.Option{l2, tolerance},
	Input:      input.Need{Form: input.AsTable, Label: input.Class, Standardise: true},
	Iterations: 1000,
	Worker:     newWorker,
	Master:     newMaster,
}

// A trial is the master's result: the weights to evaluate next.
type trial struct {
	// Weights has the intercept last. In iteration 1 all are zero.
	Weights []float64 `msgpack:"weights"`
	// Loss is that of the best weights so far.
	Loss float64 `msgpack:"loss"`
}

// An evaluation is a worker's result: sums over its rows.
type evaluation struct {
	Rows     int64     `msgpack:"rows"`
	Wrong    bool      `msgpack:"wrong"` // some row is put in the wrong class
	Loss     float64   `msgpack:"loss"`
	Gradient []float64 `msgpack:"gradient"`
	// Hessian is summed over Sampled rows, in some iterations only.
	Hessian []float64 `msgpack:"hessian"`
	Sampled int64     `msgpack:"sampled"`
}
