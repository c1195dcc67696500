// Package nn trains fully connected neural networks, in float32 on standardised
// features.
//
// The first iteration surveys the labels. In each later one, the workers do the
// task that the master set: the gradient of a mini-batch, the loss of every
// row, or both the loss and the gradient of every row.
package nn

import (
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the nn algorithm.
var Plugin = plugins.Plugin{
	Name:       "nn",
	Summary:    "A neural network, for classification or regression.",
	Options:    []plugins.Option{hiddenKey, activationKey, optimiserKey, l2Key, rateKey, batchKey, toleranceKey, seedKey},
	Input:      input.Need{Form: input.AsTable, Label: input.Either, Standardise: true, Weighted: true, Validates: true},
	Iterations: 1_000_000,
	Worker:     newWorker,
	Master:     newMaster,
}

// A task is what the workers do in one iteration.
type task int

const (
	surveyLabels task = iota
	batchGradient
	fullLoss
	fullGradient
)

// An order is the master's result.
type order struct {
	Task task `msgpack:"task"`
	// Next holds the parameters for the task, and Batch counts batches from 0.
	Next   serializer.View[float32] `msgpack:"next"`
	Batch  int                      `msgpack:"batch"`
	Labels scaling                  `msgpack:"labels"`

	// After a pass over all rows, these are the best fit so far.
	Parameters     serializer.View[float32] `msgpack:"parameters,omitempty"`
	Loss           *float64                 `msgpack:"loss,omitempty"`
	ValidationLoss *float64                 `msgpack:"validation_loss,omitempty"`
}

// A report is a worker's result. Losses and gradient are sums over its rows, for
// standardised labels and row weights whose mean is 1.
type report struct {
	Training   tally                    `msgpack:"training"`
	Validation tally                    `msgpack:"validation"`
	Gradient   serializer.View[float32] `msgpack:"gradient"`
	// Labels has the survey of the training rows, then of the validation rows.
	Labels []moments `msgpack:"labels,omitempty"`
}

// A tally is the total weight of some rows, and their total loss.
type tally struct {
	Weight float64 `msgpack:"weight"`
	Loss   float64 `msgpack:"loss"`
}

func (t *tally) add(other tally) {
	t.Weight += other.Weight
	t.Loss += other.Loss
}
