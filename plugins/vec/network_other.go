//go:build !amd64

package vec

func activate(f Activation, rows, bias []float32, n int) {
	activatePortable(f, rows, bias, n)
}

func chain(f Activation, deltas, outputs []float32) {
	chainPortable(f, deltas, outputs)
}

func addOuterProducts(dst, a, b []float32, m, k, n int) {
	addOuterProductsPortable(dst, a, b, m, k, n)
}

func narrow(dst []float32, src []float64) {
	narrowPortable(dst, src)
}

func mix(dst, src []float32, keep, take float32) {
	mixPortable(dst, src, keep, take)
}

func adamStep(x, means, squares, gradient []float32, decay, rate, epsilon float32) {
	adamStepPortable(x, means, squares, gradient, decay, rate, epsilon)
}
