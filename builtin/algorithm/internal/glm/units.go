package glm

import (
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// units convert between the input's own features and standardised ones. Sparse
// rows stay as they are, so their weights and gradients are converted instead.
type units struct {
	shape
	means, scales []float64
}

func unitsOf(data *input.Description) units { return units{shapeOf(data), data.Means, data.Scales()} }

// toInput turns the weights of standardised features into those that give the
// same scores in the input's units.
func (u units) toInput(weights []float64) {
	for k := range u.outputs {
		features, intercept := u.output(weights, k)
		for j, scale := range u.scales {
			features[j] *= scale
		}
		*intercept -= dot(features, u.means)
	}
}

// toStandard turns a gradient by the weights in the input's units into that by
// the weights of the standardised features.
func (u units) toStandard(gradient []float64) {
	for k := range u.outputs {
		features, intercept := u.output(gradient, k)
		vec.Accumulate(features, u.means, []float64{-*intercept})
		for j, scale := range u.scales {
			features[j] *= scale
		}
	}
}

// standardRow returns row i with standardised features. It may use the buffer.
func (u units) standardRow(buffer []float64, block *input.Block, i int) []float64 {
	if block.Offsets == nil {
		return block.Features[i*u.width:][:u.width]
	}
	clear(buffer)
	indices, values := sparseRow(block, i)
	for at, j := range indices {
		buffer[j] = values[at]
	}
	vec.Standardise(buffer, u.means, u.scales)
	return buffer
}

// squaredLengths returns those of a block's rows, once they are standardised.
func (u units) squaredLengths(block *input.Block) []float32 {
	lengths := make([]float32, block.Rows)
	if block.Offsets == nil {
		for i := range lengths {
			row := u.standardRow(nil, block, i)
			lengths[i] = float32(dot(row, row))
		}
		return lengths
	}
	square := func(j int, x float64) float64 {
		x = (x - u.means[j]) * u.scales[j]
		return x * x
	}
	empty := 0.0
	for j := range u.width {
		empty += square(j, 0)
	}
	for i := range lengths {
		indices, values := sparseRow(block, i)
		length := empty
		for at, j := range indices {
			length += square(int(j), values[at]) - square(int(j), 0)
		}
		lengths[i] = float32(max(length, 0))
	}
	return lengths
}
