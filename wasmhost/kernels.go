package wasmhost

import (
	"github.com/tetratelabs/wazero/api"

	"github.com/guagua-go/guagua/plugins/vec"
)

// floats returns the n elements at the pointer a[i].
func (in *instance) floats(a args, i int, n uint64) []float64 {
	return array[float64](in, a.uint(i), n)
}

func (in *instance) vecRowDots(a args) {
	n, d := a.uint(3), a.uint(4)
	vec.RowDots(in.floats(a, 0, n), in.floats(a, 1, n*d), in.floats(a, 2, d))
}

func (in *instance) vecAccumulate(a args) {
	n, d := a.uint(3), a.uint(4)
	vec.Accumulate(in.floats(a, 0, d), in.floats(a, 1, n*d), in.floats(a, 2, n))
}

func (in *instance) vecAdd(a args) { in.elementwise(a, vec.Add) }
func (in *instance) vecExp(a args) { in.elementwise(a, vec.Exp) }
func (in *instance) vecLog(a args) { in.elementwise(a, vec.Log) }

func (in *instance) elementwise(a args, kernel func(dst, src []float64)) {
	n := a.uint(2)
	kernel(in.floats(a, 0, n), in.floats(a, 1, n))
}

func (in *instance) vecSum(a args) {
	a[0] = api.EncodeF64(vec.Sum(in.floats(a, 0, a.uint(1))))
}

func (in *instance) vecLogLoss(a args) {
	n := a.uint(2)
	a[0] = api.EncodeF64(vec.LogLoss(in.floats(a, 0, n), in.floats(a, 1, n), a.float(3)))
}

func (in *instance) vecMatMul(a args) {
	m, k, n := a.uint(3), a.uint(4), a.uint(5)
	dst := array[float32](in, a.uint(0), m*n)
	vec.MatMul(dst, array[float32](in, a.uint(1), m*k), array[float32](in, a.uint(2), k*n), int(m), int(k), int(n))
}

func (in *instance) vecNearest(a args) {
	n, k, d := a.uint(4), a.uint(5), a.uint(6)
	if k == 0 || d == 0 {
		in.abortf("it needs at least one centroid and one column")
	}
	vec.Nearest(array[int32](in, a.uint(0), n), in.floats(a, 1, n), in.floats(a, 2, n*d), in.floats(a, 3, k*d), int(d))
}
