// Package vec runs numeric kernels on the host's vector units, many times
// faster than a guest's own loops.
//
// Matrices are row-major slices. Every function panics if the lengths of its
// arguments disagree. A call has a fixed cost, so give it many rows: a pass is
// fastest if it calls [RowDots] and then [Accumulate] on runs of a few hundred
// kilobytes, which stay in the processor's cache between the two.
package vec

import (
	"strconv"
	"unsafe"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// RowDots sets dst[i] to the dot product of row i and w.
func RowDots(dst, rows, w []float64) {
	host.VecRowDots(start(dst), matrix("rows", rows, len(dst), len(w)), start(w), count(dst), count(w))
}

// Accumulate adds coef[i] times row i to dst, for every row.
func Accumulate(dst, rows, coef []float64) {
	host.VecAccumulate(start(dst), matrix("rows", rows, len(coef), len(dst)), start(coef), count(coef), count(dst))
}

// Add adds src[i] to dst[i].
func Add(dst, src []float64) { host.VecAdd(start(dst), vector("src", src, len(dst)), count(dst)) }

// Sum returns the total of x.
func Sum(x []float64) float64 { return host.VecSum(start(x), count(x)) }

// Exp sets dst[i] to e to the power of src[i]. dst may be src.
func Exp(dst, src []float64) { host.VecExp(start(dst), vector("src", src, len(dst)), count(dst)) }

// Log sets dst[i] to the natural logarithm of src[i]. dst may be src.
func Log(dst, src []float64) { host.VecLog(start(dst), vector("src", src, len(dst)), count(dst)) }

// LogLoss returns the total log-loss of the scores z = margins[i] + bias
// against labels of 0 or 1. It replaces each margin with sigmoid(z) - label.
func LogLoss(margins, labels []float64, bias float64) float64 {
	return host.VecLogLoss(start(margins), vector("labels", labels, len(margins)), count(margins), bias)
}

// MatMul sets dst (m x n) to the product of a (m x k) and b (k x n).
func MatMul(dst, a, b []float32, m, k, n int) {
	host.VecMatMul(matrix("dst", dst, m, n), matrix("a", a, m, k), matrix("b", b, k, n), uint32(m), uint32(k), uint32(n))
}

// Nearest sets index[i] to the centroid nearest to row i, the lowest on a tie,
// and distance[i] to the squared distance between them. Rows and centroids have
// dim columns.
func Nearest(index []int32, distance, rows, centroids []float64, dim int) {
	if dim < 1 || len(centroids) < dim {
		panic("vec: Nearest needs at least one column and one centroid")
	}
	n, k := len(index), len(centroids)/dim
	host.VecNearest(start(index), vector("distance", distance, n), matrix("rows", rows, n, dim), matrix("centroids", centroids, k, dim),
		uint32(n), uint32(k), uint32(dim))
}

func start[T any](x []T) *T     { return unsafe.SliceData(x) }
func count[T any](x []T) uint32 { return uint32(len(x)) }

func vector(name string, x []float64, n int) *float64 { return matrix(name, x, n, 1) }

// matrix returns the start of x, having checked its shape.
func matrix[T any](name string, x []T, rows, columns int) *T {
	if len(x) != rows*columns || (rows|columns)>>31 != 0 {
		panic(shapeError{name, len(x), rows, columns})
	}
	return start(x)
}

// A shapeError puts off its formatting, so that the checks can be inlined.
type shapeError struct {
	name                  string
	length, rows, columns int
}

func (e shapeError) Error() string {
	return "vec: " + e.name + " has " + strconv.Itoa(e.length) + " values, want " + strconv.Itoa(e.rows) + " x " + strconv.Itoa(e.columns)
}
