package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/guagua-go/guagua/plugins/model"
	"github.com/guagua-go/guagua/plugins/vec"
)

// A network is a shape that gives meaning to a vector of parameters: each
// layer's weights, and then each layer's biases.
type network struct {
	layers     []layer
	activation vec.Activation
	// size counts the parameters, of which the first penalised are weights.
	size, penalised int
}

type layer struct {
	inputs, outputs        int
	firstWeight, firstBias int
}

// weights and biases return the layer's parts of parameters or of a gradient.
// The weights have a row for each input.
func (l layer) weights(all []float32) []float32 { return all[l.firstWeight:][:l.inputs*l.outputs] }
func (l layer) biases(all []float32) []float32  { return all[l.firstBias:][:l.outputs] }

func newNetwork(widths []int, activation vec.Activation) network {
	n := network{activation: activation}
	for i, outputs := range widths[1:] {
		n.layers = append(n.layers, layer{inputs: widths[i], outputs: outputs, firstWeight: n.size})
		n.size += widths[i] * outputs
	}
	n.penalised = n.size
	for i, l := range n.layers {
		n.layers[i].firstBias = n.size
		n.size += l.outputs
	}
	return n
}

func (n *network) inputs() int { return n.layers[0].inputs }

// draw returns parameters to start from, in Glorot and Bengio's range. Hidden
// layers widen it to make up for what the activation takes from a signal.
func (n *network) draw(random *rand.Rand) []float32 {
	gains := [...]float64{vec.ReLU: math.Sqrt2, vec.Tanh: 1, vec.Sigmoid: 4}
	parameters := make([]float32, n.size)
	for i, l := range n.layers {
		bound := math.Sqrt(6 / float64(l.inputs+l.outputs))
		if i < len(n.layers)-1 {
			bound *= gains[n.activation]
		}
		for _, values := range [][]float32{l.weights(parameters), l.biases(parameters)} {
			for j := range values {
				values[j] = float32(bound * (2*random.Float64() - 1))
			}
		}
	}
	return parameters
}

// export returns layers that share the memory of the parameters.
func (n *network) export(parameters []float32) []model.Layer {
	var layers []model.Layer
	for _, l := range n.layers {
		weights := slices.Collect(slices.Chunk(l.weights(parameters), l.outputs))
		layers = append(layers, model.Layer{Weights: weights, Biases: l.biases(parameters)})
	}
	return layers
}

// transpose sets dst's weights to those of src with a row for each output,
// except in the first layer, through which nothing is passed back.
func (n *network) transpose(dst, src []float32) {
	for _, l := range n.layers[1:] {
		from, to := l.weights(src), l.weights(dst)
		// Bands of rows keep the columns that are being read in the cache.
		const band = 16
		for top := 0; top < l.inputs; top += band {
			for j := range l.outputs {
				at, column := top*l.outputs+j, to[j*l.inputs+top:][:min(band, l.inputs-top)]
				for i := range column {
					column[i] = from[at]
					at += l.outputs
				}
			}
		}
	}
}
