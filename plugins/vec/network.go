package vec

// The float32 kernels of a neural network. Some processors take a hundred times
// as long over subnormal numbers, so those kernels whose results may dwindle
// round them to a multiple of 2⁻⁵⁰, which keeps products of two normal as well.

// An Activation is a function that follows a layer.
type Activation int

// The activations. Tanh and Sigmoid are within about 3e-7 of the true values.
const (
	ReLU Activation = iota
	Tanh
	Sigmoid
)

// Apply replaces each value x in column j of rows with f(x + bias[j]).
func (f Activation) Apply(rows, bias []float32) {
	activate(f, rows, bias, countRows("Apply", "rows", len(rows), len(bias)))
}

// Chain multiplies deltas[i] by the slope of f where its value is outputs[i].
func (f Activation) Chain(deltas, outputs []float32) {
	checkLength("Chain", "outputs", len(outputs), len(deltas))
	chain(f, deltas, outputs)
}

// AddOuterProducts adds to dst (k x n) the product of the transpose of
// a (m x k) and b (m x n).
func AddOuterProducts(dst, a, b []float32, m, k, n int) {
	checkMatrix("AddOuterProducts", "dst", len(dst), k, n)
	checkMatrix("AddOuterProducts", "a", len(a), m, k)
	checkMatrix("AddOuterProducts", "b", len(b), m, n)
	if len(dst) > 0 {
		addOuterProducts(dst, a, b, m, k, n)
	}
}

// Narrow sets dst[i] to the float32 nearest to src[i].
func Narrow(dst []float32, src []float64) {
	checkLength("Narrow", "src", len(src), len(dst))
	narrow(dst, src)
}

// Mix sets dst[i] to keep*dst[i] + take*src[i].
func Mix(dst, src []float32, keep, take float32) {
	checkLength("Mix", "src", len(src), len(dst))
	mix(dst, src, keep, take)
}

// AdamStep sets squares[i] to decay*squares[i] + (1-decay)*gradient[i]², and
// then takes rate*means[i] / (√squares[i] + epsilon) from x[i].
func AdamStep(x, means, squares, gradient []float32, decay, rate, epsilon float32) {
	checkLength("AdamStep", "means", len(means), len(x))
	checkLength("AdamStep", "squares", len(squares), len(x))
	checkLength("AdamStep", "gradient", len(gradient), len(x))
	adamStep(x, means, squares, gradient, decay, rate, epsilon)
}
