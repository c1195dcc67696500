package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// farthest is how far out a standardised feature may lie. Much beyond it, sums
// of float32s overflow, which an activation could hide.
const farthest = 1e30

// A perceptron is a Network laid out for the kernels.
type perceptron struct {
	*Network
	activation vec.Activation
	weights    [][]float32 // by layer
}

func (p *Predictor) prepareNetwork() error {
	if p.Network == nil {
		return errors.New("network is missing")
	}
	n, err := newPerceptron(p.Network, p.outputs())
	if err != nil {
		return fmt.Errorf("network.%w", err)
	}
	p.Width = len(n.Shift)
	p.forward = func(rows input.Block, s *Scores) {
		outputs := p.room(s)
		n.forward(outputs, rows, s)
		if p.Task == Regression {
			for i, y := range outputs {
				outputs[i] = n.LabelShift + n.LabelScale*y
			}
		}
	}
	return nil
}

func newPerceptron(network *Network, outputs int) (*perceptron, error) {
	activation, ok := map[string]vec.Activation{"relu": vec.ReLU, "tanh": vec.Tanh, "sigmoid": vec.Sigmoid}[network.Activation]
	if !ok {
		return nil, fmt.Errorf("activation is %q, and this release knows relu, tanh and sigmoid", network.Activation)
	}
	n, width := &perceptron{Network: network, activation: activation}, len(network.Shift)
	if err := cmp.Or(
		checkVector("shift", n.Shift, width), checkVector("scale", n.Scale, width),
		checkNumber("label_shift", n.LabelShift), checkNumber("label_scale", n.LabelScale),
		checkLength("layers", len(n.Layers), len(n.Layers)),
	); err != nil {
		return nil, err
	}
	for i, layer := range n.Layers {
		units := len(layer.Biases)
		if i == len(n.Layers)-1 {
			units = outputs
		}
		if err := layer.check(width, units); err != nil {
			return nil, fmt.Errorf("layers[%d].%w", i, err)
		}
		n.weights, width = append(n.weights, slices.Concat(layer.Weights...)), units
	}
	return n, nil
}

func (l Layer) check(inputs, units int) error {
	if err := cmp.Or(checkVector("biases", l.Biases, units), checkMatrix("weights", l.Weights, inputs)); err != nil {
		return err
	}
	return checkLength("weights[0]", len(l.Weights[0]), units)
}

func (n *perceptron) forward(outputs []float64, rows input.Block, s *Scores) {
	features := s.dense(rows, len(n.Shift))
	vec.Standardise(features, n.Shift, n.Scale)
	vec.Narrow(resize(&s.after, len(features)), features)
	last := len(n.Layers) - 1
	for i, layer := range n.Layers {
		s.before, s.after = s.after, s.before
		vec.MatMul(resize(&s.after, rows.Rows*len(layer.Biases)), s.before, n.weights[i], rows.Rows, len(layer.Weights), len(layer.Biases))
		if i < last {
			n.activation.Apply(s.after, layer.Biases)
		}
	}
	biases := n.Layers[last].Biases
	for first := 0; first < len(outputs); first += len(biases) {
		for j, bias := range biases {
			outputs[first+j] = float64(s.after[first+j] + bias)
		}
	}
	if i := slices.IndexFunc(features, func(x float64) bool { return !(math.Abs(x) <= farthest) }); i >= 0 {
		outputs[i/len(n.Shift)*len(biases)] = math.NaN()
	}
}
