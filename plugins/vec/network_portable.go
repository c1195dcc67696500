package vec

import "math"

// flush rounds a tiny x to a multiple of 2⁻⁵⁰, and others by an ulp at most.
func flush(x float32) float32 { return float32(x+0x1p-26) - 0x1p-26 }

func sigmoid(x float32) float64 { return 1 / (1 + math.Exp(-float64(max(x, -30)))) }

func activatePortable(f Activation, rows, bias []float32, n int) {
	for i := range n {
		row := rowOf(rows, i, len(bias))
		for j, b := range bias {
			switch x := row[j] + b; f {
			case ReLU:
				row[j] = max(x, 0)
			case Tanh:
				row[j] = float32(2*sigmoid(2*x) - 1)
			default:
				row[j] = float32(sigmoid(x))
			}
		}
	}
}

func chainPortable(f Activation, deltas, outputs []float32) {
	for i, y := range outputs {
		var slope float32
		switch f {
		case ReLU:
			slope = min(max(y*0x1p127, 0), 1) // a branch would be mispredicted half of the time
		case Tanh:
			slope = 1 - y*y
		default:
			slope = y * (1 - y)
		}
		deltas[i] = flush(deltas[i] * slope)
	}
}

func addOuterProductsPortable(dst, a, b []float32, m, k, n int) {
	for i := range m {
		row := rowOf(b, i, n)
		for p, x := range rowOf(a, i, k) {
			out := rowOf(dst, p, n)
			for j, y := range row {
				out[j] += x * y
			}
		}
	}
}

func narrowPortable(dst []float32, src []float64) {
	for i, x := range src {
		dst[i] = float32(x)
	}
}

func mixPortable(dst, src []float32, keep, take float32) {
	for i, x := range src {
		dst[i] = flush(keep*dst[i] + take*x)
	}
}

func adamStepPortable(x, means, squares, gradient []float32, decay, rate, epsilon float32) {
	for i, g := range gradient {
		g = flush(g)
		squares[i] = 0x1p-100 + decay*squares[i] + (1-decay)*g*g
		x[i] = flush(x[i] - rate*means[i]/(float32(math.Sqrt(float64(squares[i])))+epsilon))
	}
}
