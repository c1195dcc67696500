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

func multiply(x []float64, factor float64) {
	for j := range x {
		x[j] *= factor
	}
}

func indicesWhere(n int, holds func(j int) bool) (indices []int) {
	for j := range n {
		if holds(j) {
			indices = append(indices, j)
		}
	}
	return indices
}

// gather returns the elements of x at some indices.
func gather(x []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for i, j := range indices {
		picked[i] = x[j]
	}
	return picked
}

// A Cholesky is the lower triangle L of a block-diagonal matrix L times its
// transpose. Each row runs from the start of its block to the diagonal. With no
// rows it is the identity.
type Cholesky [][]float64

// factorise takes some rows, and the same columns, of a matrix that is given as
// n by n blocks along its diagonal. It fails if they are not positive definite.
func factorise(blocks []float64, n int, indices []int) (Cholesky, bool) {
	l := make(Cholesky, len(indices))
	first := 0 // of this block's rows
	for i, index := range indices {
		if index/n != indices[first]/n {
			first = i
		}
		row := make([]float64, i-first+1)
		for j := range row {
			row[j] = blocks[index*n+indices[first+j]%n]
		}
		for j, above := range l[first:i] {
			row[j] = (row[j] - dot(row[:j], above[:j])) / above[j]
		}
		last := i - first
		pivot := row[last] - dot(row[:last], row[:last])
		if !(pivot > 0) {
			return nil, false
		}
		row[last] = math.Sqrt(pivot)
		l[i] = row
	}
	return l, true
}

// without returns the factor of the matrix less row and column i, in l's memory.
// Rotations fold each later row's element in that column into the others.
func (l Cholesky) without(i int) Cholesky {
	column := len(l[i]) - 1
	var sines, cosines []float64
	for at := i + 1; at < len(l) && len(l[at]) > 1; at++ {
		loose := l[at][column]
		l[at] = slices.Delete(l[at], column, column+1)
		rest := l[at][column:]
		for j, sine := range sines {
			rest[j], loose = cosines[j]*rest[j]+sine*loose, cosines[j]*loose-sine*rest[j]
		}
		diagonal := &rest[len(sines)]
		length := math.Hypot(*diagonal, loose)
		sines, cosines, *diagonal = append(sines, loose/length), append(cosines, *diagonal/length), length
	}
	return slices.Delete(l, i, i+1)
}

// solve replaces x with the inverse of the matrix times x.
func (l Cholesky) solve(x []float64) {
	for i, row := range l {
		last := len(row) - 1
		x[i] = (x[i] - dot(row[:last], x[i-last:i])) / row[last]
	}
	for i, row := range slices.Backward(l) {
		last := len(row) - 1
		x[i] /= row[last]
		addScaled(x[i-last:i], -x[i], row[:last])
	}
}
