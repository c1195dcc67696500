package kmeans

import (
	"slices"

	"github.com/guagua-go/guagua/plugins/vec"
)

// sums describe the rows that are nearest to each of some points. All are
// weighted as the rows are.
type sums struct {
	// Offsets holds, for each point, the sum of its rows less the point.
	Offsets []float64 `msgpack:"offsets"`
	Weights []float64 `msgpack:"weights"`
	Inertia float64   `msgpack:"inertia"`
}

// add takes over the memory of other if s is empty.
func (s *sums) add(other sums) {
	if len(s.Weights) == 0 {
		*s = other
		return
	}
	vec.Add(s.Offsets, other.Offsets)
	vec.Add(s.Weights, other.Weights)
	s.Inertia += other.Inertia
}

// means moves each point that has rows to their mean. It also returns by how
// much that lowers the inertia before any row changes sides.
func (s *sums) means(points []float64) (means []float64, gain float64) {
	means, width := slices.Clone(points), len(points)/len(s.Weights)
	for c, weight := range s.Weights {
		for j := c * width; j < (c+1)*width && weight > 0; j++ {
			means[j] += s.Offsets[j] / weight
			moved := means[j] - points[j]
			gain += weight * moved * moved
		}
	}
	return means, gain
}

// settled reports whether a gain is within the tolerance, or is mere rounding.
func (s *sums) settled(gain, tolerance float64) bool {
	const rounding = 1e-24
	return gain <= max(tolerance, rounding)*s.Inertia
}

// empty lists the points that have no rows.
func (s *sums) empty() (points []int) {
	for c, weight := range s.Weights {
		if weight == 0 {
			points = append(points, c)
		}
	}
	return points
}

func rowOf(matrix []float64, i, width int) []float64 { return matrix[i*width:][:width] }
