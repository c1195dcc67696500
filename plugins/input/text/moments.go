package text

import (
	"errors"
	"math"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// moments are the statistics of some of a feature's numbers. They are kept
// relative to the first, so that a large offset, as in timestamps, costs no accuracy.
type moments struct {
	Weight  float64
	First   float64
	Mean    float64 // less First
	Squares float64 // summed, of the distances from the mean
	Varies  bool    // even by so little that the squares underflow
}

// A gauge measures dense raw blocks.
type gauge struct {
	features      []moments
	sums, squares []float64
	// wordy says, by slot, which features never have a number.
	wordy []bool
}

// measure sets g.features. Marked are those that may have values that are no numbers.
func (g *gauge) measure(b input.Block, marked []bool) {
	width := len(marked)
	g.features, g.sums, g.squares = resize(g.features, width), resize(g.sums, width), resize(g.squares, width)
	clear(g.sums)
	clear(g.squares)
	if b.Weights == nil {
		vec.Moments(g.sums, g.squares, b.Features, b.Features[:width])
	}
	for j, sum := range g.sums {
		switch {
		case g.wordy[j]:
			g.features[j] = moments{}
		case b.Weights == nil && marked[j]:
			g.features[j] = measureGaps(b.Features[j:], width)
		case b.Weights != nil || g.squares[j] == 0:
			g.features[j] = measureColumn(b.Features[j:], width, b.Weights)
		default:
			g.features[j] = fromSums(float64(b.Rows), b.Features[j], sum, g.squares[j], true)
		}
	}
}

// measureGaps is a quicker measureColumn for rows without weights.
func measureGaps(values []float64, stride int) moments {
	at := 0
	for at < len(values)-stride && math.IsNaN(values[at]) {
		at += stride
	}
	first, count, sum, squares := values[at], 0, 0.0, 0.0
	for ; at < len(values); at += stride {
		if distance := values[at] - first; !math.IsNaN(distance) {
			count, sum, squares = count+1, sum+distance, squares+distance*distance
		}
	}
	if squares == 0 {
		return measureColumn(values, stride, nil)
	}
	return fromSums(float64(count), first, sum, squares, true)
}

func measureColumn(values []float64, stride int, weights []float64) moments {
	var total, first, sum, squares float64
	varies := false
	for i, at := 0, 0; at < len(values); i, at = i+1, at+stride {
		value, weight := values[at], 1.0
		if weights != nil {
			weight = weights[i]
		}
		if math.IsNaN(value) || weight == 0 {
			continue
		}
		if total == 0 {
			first = value
		}
		distance := value - first
		total, sum, squares = total+weight, sum+weight*distance, squares+weight*distance*distance
		varies = varies || distance != 0
	}
	if total == 0 {
		return moments{}
	}
	return fromSums(total, first, sum, squares, varies)
}

// fromSums takes the sums of the distances from first, and of their squares.
func fromSums(weight, first, sum, squares float64, varies bool) moments {
	mean := sum / weight
	return moments{weight, first, mean, squares - sum*mean, varies}
}

// merge adds other numbers to m, by the pairwise formula of Chan, Golub and LeVeque.
func (m *moments) merge(other moments) {
	if other.Weight == 0 {
		return
	}
	if m.Weight == 0 {
		*m = other
		return
	}
	share := other.Weight / (m.Weight + other.Weight)
	gap := (other.First - m.First) + (other.Mean - m.Mean)
	m.Mean += gap * share
	m.Squares += other.Squares + gap*gap*share*m.Weight
	m.Varies = m.Varies || other.Varies || other.First != m.First
	m.Weight += other.Weight
}

// leastVariance is far enough above underflow that lost squares do not show.
const leastVariance = 1e-290

// feature returns the mean and the population's deviation over rows of the
// given weight, of which those that m lacks are filled with the mean.
func (m *moments) feature(weight float64) (mean, deviation float64, err error) {
	variance := m.Squares / weight
	switch {
	case !m.Varies:
		return m.First, 0, nil
	case math.IsNaN(variance) || math.IsInf(variance, 0):
		return 0, 0, errors.New("its values are so large that their squares overflow")
	case variance < leastVariance:
		return 0, 0, errors.New("its values differ by so little that their squares underflow")
	}
	return m.First + m.Mean, math.Sqrt(variance), nil
}
