package vec

func activate(f Activation, rows, bias []float32, n int) {
	switch {
	case active == portable:
		activatePortable(f, rows, bias, n)
	case f == ReLU && active == avx512:
		reluAVX512(rows, bias, n)
	case f == ReLU:
		reluAVX2(rows, bias, n)
	case f == Tanh && active == avx512:
		tanhAVX512(rows, bias, n)
	case f == Tanh:
		tanhAVX2(rows, bias, n)
	case active == avx512:
		sigmoidAVX512(rows, bias, n)
	default:
		sigmoidAVX2(rows, bias, n)
	}
}

func chain(f Activation, deltas, outputs []float32) {
	switch {
	case active == portable:
		chainPortable(f, deltas, outputs)
	case f == ReLU && active == avx512:
		reluChainAVX512(deltas, outputs)
	case f == ReLU:
		reluChainAVX2(deltas, outputs)
	case f == Tanh && active == avx512:
		tanhChainAVX512(deltas, outputs)
	case f == Tanh:
		tanhChainAVX2(deltas, outputs)
	case active == avx512:
		sigmoidChainAVX512(deltas, outputs)
	default:
		sigmoidChainAVX2(deltas, outputs)
	}
}

func addOuterProducts(dst, a, b []float32, m, k, n int) {
	switch active {
	case avx512:
		addOuterProductsAVX512(dst, a, b, m, k, n)
	case avx2:
		addOuterProductsAVX2(dst, a, b, m, k, n)
	default:
		addOuterProductsPortable(dst, a, b, m, k, n)
	}
}

func narrow(dst []float32, src []float64) {
	switch active {
	case avx512:
		narrowAVX512(dst, src)
	case avx2:
		narrowAVX2(dst, src)
	default:
		narrowPortable(dst, src)
	}
}

func mix(dst, src []float32, keep, take float32) {
	switch active {
	case avx512:
		mixAVX512(dst, src, keep, take)
	case avx2:
		mixAVX2(dst, src, keep, take)
	default:
		mixPortable(dst, src, keep, take)
	}
}

func adamStep(x, means, squares, gradient []float32, decay, rate, epsilon float32) {
	switch active {
	case avx512:
		adamStepAVX512(x, means, squares, gradient, decay, rate, epsilon)
	case avx2:
		adamStepAVX2(x, means, squares, gradient, decay, rate, epsilon)
	default:
		adamStepPortable(x, means, squares, gradient, decay, rate, epsilon)
	}
}
