package optimise

import (
	"math"
	"slices"

	"github.com/guagua-go/guagua/plugins/vec"
)

func dot(a, b []float64) float64 {
	var product [1]float64
	vec.RowDots(product[:], a, b)
	return product[0]
}

// addScaled adds scale times x to dst.
func addScaled(dst []float64, scale float64, x []float64) { vec.Accumulate(dst, x, []float64{scale}) }

// plus returns a + scale times x, as a new vector.
func plus(a []float64, scale float64, x []float64) []float64 {
	sum := slices.Clone(a)
	addScaled(sum, scale, x)
	return sum
}

// A Cholesky is the lower triangle L of a matrix L times its transpose, row by
// row. With no rows it is the identity.
type Cholesky [][]float64

// factorise reads the lower triangle of an n by n matrix. It fails if there is
// none, or if it is not positive definite.
func factorise(matrix []float64, n int) (Cholesky, bool) {
	if len(matrix) != n*n {
		return nil, false
	}
	l := make(Cholesky, n)
	for i := range l {
		row := slices.Clone(matrix[i*n : i*n+i+1])
		for j := range i {
			row[j] = (row[j] - dot(row[:j], l[j][:j])) / l[j][j]
		}
		pivot := row[i] - dot(row[:i], row[:i])
		if !(pivot > 0) {
			return nil, false
		}
		row[i] = math.Sqrt(pivot)
		l[i] = row
	}
	return l, true
}

// solve returns the x for which the matrix times x is b.
func (l Cholesky) solve(b []float64) []float64 {
	x := slices.Clone(b)
	for i, row := range l {
		x[i] = (x[i] - dot(row[:i], x[:i])) / row[i]
	}
	for i, row := range slices.Backward(l) {
		x[i] /= row[i]
		addScaled(x[:i], -x[i], row[:i])
	}
	return x
}
