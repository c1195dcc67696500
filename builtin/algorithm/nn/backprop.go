package nn

import (
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// tileRows is how many rows go through the layers together: few enough to stay
// in the cache, and a multiple of the height of the matrix kernels.
const tileRows = 48

// narrowLayer is the most outputs that leave a kernel's vectors half empty.
const narrowLayer = 8

// A trial is a network to be tried on some rows. All threads share it.
type trial struct {
	*network
	parameters []float32
	// transposed is nil if only the loss is wanted.
	transposed []float32
	scaling    scaling
	meanWeight float64
}

// An accumulator sums the loss and the gradient of rows, on one thread.
type accumulator struct {
	*trial
	tally
	gradient []float32

	// The rest is room for one tile.
	tile            rows
	outputs, deltas [][]float32 // by layer
	ones, sideways  []float32
	odds, totals    []float64
}

func newAccumulator(t *trial) *accumulator {
	a := &accumulator{
		trial: t, gradient: make([]float32, t.size), tile: makeRows(tileRows, t.inputs()), ones: slices.Repeat([]float32{1}, tileRows),
		odds: make([]float64, tileRows*t.layers[len(t.layers)-1].outputs), totals: make([]float64, tileRows),
	}
	for _, l := range t.layers {
		a.outputs = append(a.outputs, make([]float32, tileRows*l.outputs))
		a.deltas = append(a.deltas, make([]float32, tileRows*l.outputs))
	}
	return a
}

func (a *accumulator) addBlock(block input.Block) {
	for first := 0; first < block.Rows; first += tileRows {
		tile := a.tile.slice(0, min(tileRows, block.Rows-first), a.inputs())
		tile.fill(&block, first, a.inputs())
		a.addTile(tile)
	}
}

func (a *accumulator) addRows(r rows) {
	for first := 0; first < len(r.targets); first += tileRows {
		a.addTile(r.slice(first, min(first+tileRows, len(r.targets)), a.inputs()))
	}
}

func (a *accumulator) addTile(tile rows) {
	n, last := len(tile.targets), len(a.layers)-1
	a.forward(tile.features, n)
	if l := a.layers[last]; l.outputs == 1 {
		a.squaredError(tile.targets, a.outputs[last], l.biases(a.parameters)[0], a.deltas[last])
	} else {
		a.logLoss(tile.targets, a.outputs[last], l.biases(a.parameters), a.deltas[last])
	}
	if a.transposed != nil {
		a.backward(tile.features, n)
	}
}

// forward fills the outputs of n rows. Those of the last layer lack its biases.
func (a *accumulator) forward(in []float32, n int) {
	for i, l := range a.layers {
		out := a.outputs[i][:n*l.outputs]
		vec.MatMul(out, in, l.weights(a.parameters), n, l.inputs, l.outputs)
		if i < len(a.layers)-1 {
			a.activation.Apply(out, l.biases(a.parameters))
		}
		in = out
	}
}

// backward carries the last layer's deltas back, and adds to the gradient.
func (a *accumulator) backward(features []float32, n int) {
	for i, l := range slices.Backward(a.layers) {
		in, deltas := features, a.deltas[i][:n*l.outputs]
		if i > 0 {
			in = a.outputs[i-1][:n*l.inputs]
			earlier := a.deltas[i-1][:len(in)]
			vec.MatMul(earlier, deltas, l.weights(a.transposed), n, l.outputs, l.inputs)
			a.activation.Chain(earlier, in)
		}
		a.addWeightGradient(l, in, deltas, n)
		vec.AddOuterProducts(l.biases(a.gradient), a.ones[:n], deltas, n, 1, l.outputs)
	}
}

// addWeightGradient turns a narrow layer sideways, since the kernel's vectors
// run along the rows of its result.
func (a *accumulator) addWeightGradient(l layer, in, deltas []float32, n int) {
	gradient := l.weights(a.gradient)
	if l.outputs > narrowLayer || l.outputs >= l.inputs {
		vec.AddOuterProducts(gradient, in, deltas, n, l.inputs, l.outputs)
		return
	}
	a.sideways = append(a.sideways[:0], make([]float32, len(gradient))...)
	vec.AddOuterProducts(a.sideways, deltas, in, n, l.outputs, l.inputs)
	for j := range l.outputs {
		for i, slope := range a.sideways[j*l.inputs:][:l.inputs] {
			gradient[i*l.outputs+j] += slope
		}
	}
}
