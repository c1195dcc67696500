package glm

import (
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// runFloats is how many values make a run of rows, which stays in the fastest
// cache between its two products.
const runFloats = 1536

func runLength(block *input.Block) int {
	const lanes = 8
	return (runFloats*block.Rows/(len(block.Features)+block.Rows)/lanes + 1) * lanes
}

// rowDots sets dst[i] to the dot product of row first+i and the weights.
func rowDots(dst []float64, block *input.Block, first int, weights []float64) {
	if block.Offsets == nil {
		vec.RowDots(dst, block.Features[first*len(weights):][:len(dst)*len(weights)], weights)
		return
	}
	for i := range dst {
		indices, values := sparseRow(block, first+i)
		sum := 0.0
		for at, j := range indices {
			sum += values[at] * weights[j]
		}
		dst[i] = sum
	}
}

// accumulate adds factors[i] times row first+i to dst.
func accumulate(dst []float64, block *input.Block, first int, factors []float64) {
	if block.Offsets == nil {
		vec.Accumulate(dst, block.Features[first*len(dst):][:len(factors)*len(dst)], factors)
		return
	}
	for i, factor := range factors {
		indices, values := sparseRow(block, first+i)
		for at, j := range indices {
			dst[j] += factor * values[at]
		}
	}
}

func sparseRow(block *input.Block, i int) (indices []int32, values []float64) {
	indices = block.Indices[block.Offsets[i]:block.Offsets[i+1]]
	return indices, block.Features[block.Offsets[i]:][:len(indices)]
}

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
	accumulate(buffer, block, i, []float64{1})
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
