package text

import (
	"errors"
	"math"
	"slices"

	"github.com/guagua-go/guagua/plugins/vec"
)

// moments are the statistics of some rows, by feature. They are kept relative
// to the first row, so that a large offset, as in timestamps, costs no accuracy.
type moments struct {
	Rows    int64
	First   []float64
	Mean    []float64 // less First
	Squares []float64 // summed, of the distances from the mean
	Varies  []bool    // even by so little that the squares underflow
}

// measure sets m to the statistics of one or more rows.
func (m *moments) measure(rows []float64, width int) {
	if m.First == nil {
		m.Mean, m.Squares, m.Varies = make([]float64, width), make([]float64, width), make([]bool, width)
	}
	m.Rows, m.First = int64(len(rows)/width), rows[:width]
	clear(m.Mean)
	clear(m.Squares)
	vec.Moments(m.Mean, m.Squares, rows, m.First)
	for i, sum := range m.Mean {
		m.Varies[i] = m.Squares[i] != 0 || varies(rows[i:], width)
		m.Mean[i] = sum / float64(m.Rows)
		m.Squares[i] -= sum * m.Mean[i]
	}
}

func varies(column []float64, stride int) bool {
	for i := stride; i < len(column); i += stride {
		if column[i] != column[0] {
			return true
		}
	}
	return false
}

// merge adds other rows to m, by the pairwise formula of Chan, Golub and LeVeque.
func (m *moments) merge(other *moments) {
	if other.Rows == 0 {
		return
	}
	if m.Rows == 0 {
		*m = moments{other.Rows, slices.Clone(other.First), slices.Clone(other.Mean), slices.Clone(other.Squares), slices.Clone(other.Varies)}
		return
	}
	weight := float64(other.Rows) / float64(m.Rows+other.Rows)
	for i := range m.First {
		gap := (other.First[i] - m.First[i]) + (other.Mean[i] - m.Mean[i])
		m.Mean[i] += gap * weight
		m.Squares[i] += other.Squares[i] + gap*gap*weight*float64(m.Rows)
		m.Varies[i] = m.Varies[i] || other.Varies[i] || other.First[i] != m.First[i]
	}
	m.Rows += other.Rows
}

// leastVariance is far enough above underflow that lost squares do not show.
const leastVariance = 1e-290

// feature returns the mean and the population's deviation of one feature.
func (m *moments) feature(i int) (mean, deviation float64, err error) {
	variance := m.Squares[i] / float64(m.Rows)
	switch {
	case !m.Varies[i]:
		return m.First[i], 0, nil
	case math.IsNaN(variance) || math.IsInf(variance, 0):
		return 0, 0, errors.New("its values are so large that their squares overflow")
	case variance < leastVariance:
		return 0, 0, errors.New("its values differ by so little that their squares underflow")
	}
	return m.First[i] + m.Mean[i], math.Sqrt(variance), nil
}
