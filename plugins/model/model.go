// Package model is the file that a trainer writes, and all that can be done
// with it afterwards.
package model

import (
	"strconv"

	"github.com/guagua-go/guagua/plugins/input"
)

const (
	format  = "guagua-model"
	version = 1
)

// A Model is a trainer's final result. Its numbers apply to the features in
// the input's own units, so Columns is all the preprocessing that there is.
type Model struct {
	Format    string `msgpack:"format" json:"format"`
	Version   int    `msgpack:"version" json:"version"`
	Algorithm string `msgpack:"algorithm" json:"algorithm"`

	Label string `msgpack:"label,omitempty" json:"label"`
	// Classes are all strings or all float64s. A regression has none.
	Classes []any `msgpack:"classes,omitempty" json:"classes"`
	// Columns and Features are as in input.Description, and absent if the input
	// was sparse.
	Columns  []input.Column `msgpack:"columns,omitempty" json:"columns"`
	Features []string       `msgpack:"features,omitempty" json:"features"`
	// FirstIndex is what sparse input calls the first feature, 0 or 1.
	FirstIndex int `msgpack:"first_index,omitempty" json:"first_index"`

	// Of linear and logistic: a float64 and a []float64, which with two classes
	// are for the second; with more, a []float64 and a [][]float64 by class.
	Intercept any `msgpack:"intercept,omitempty" json:"intercept"`
	Weights   any `msgpack:"weights,omitempty" json:"weights"`

	// Of kmeans.
	Centroids [][]float64 `msgpack:"centroids,omitempty" json:"centroids"`
	Inertia   *float64    `msgpack:"inertia,omitempty" json:"inertia"`

	// Of nn.
	Network *Network `msgpack:"network,omitempty" json:"network"`

	// Loss is the mean log-loss or squared error of the training rows, without
	// any penalty, and ValidationLoss that of the rows that were held back.
	Loss           *float64 `msgpack:"loss,omitempty" json:"loss"`
	ValidationLoss *float64 `msgpack:"validation_loss,omitempty" json:"validation_loss"`
	Rows           int64    `msgpack:"rows" json:"rows"`
	Converged      bool     `msgpack:"converged" json:"converged"`
	// Note says why a fit has not converged.
	Note string `msgpack:"note,omitempty" json:"note"`
}

// A Network takes (feature - Shift) x Scale, rounded to float32, through its
// layers. Its output is one logit for each class or, in a regression, one value
// y that stands for LabelShift + LabelScale x y.
type Network struct {
	Shift  []float64 `msgpack:"shift" json:"shift"`
	Scale  []float64 `msgpack:"scale" json:"scale"`
	Layers []Layer   `msgpack:"layers" json:"layers"`
	// Activation is relu, tanh or sigmoid, and follows each layer but the last.
	Activation string  `msgpack:"activation" json:"activation"`
	LabelShift float64 `msgpack:"label_shift" json:"label_shift"`
	LabelScale float64 `msgpack:"label_scale" json:"label_scale"`
}

// A Layer's output j is Biases[j] plus the sum of input i times Weights[i][j].
type Layer struct {
	Weights [][]float32 `msgpack:"weights" json:"weights"`
	Biases  []float32   `msgpack:"biases" json:"biases"`
}

// New returns a model of a table, with nothing learnt yet.
func New(algorithm string, data *input.Description) Model {
	m := Model{
		Format: format, Version: version, Algorithm: algorithm,
		Label: data.Label, Columns: data.Columns, Features: data.Features, FirstIndex: data.FirstIndex, Rows: data.Rows,
	}
	for _, class := range data.Classes {
		if number, err := strconv.ParseFloat(class, 64); data.NumericClasses && err == nil {
			m.Classes = append(m.Classes, number)
		} else {
			m.Classes = append(m.Classes, class)
		}
	}
	return m
}
