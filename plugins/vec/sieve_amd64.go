package vec

import "slices"

// A sieve places rows by the float32 score |c|² - 2 x·c, with the row x and the
// centroid c both measured from the centroids' mean. Rounding moves a score by
// less than slack x (|x|² + 2|c|²). The centroid's share of that is taken off
// its score beforehand, so that one far centroid blurs no other.
type sieve struct {
	origin  []float64
	slack   float64
	doubled []float32 // -2c
	biases  []float32 // |c|², less its share
	spans   []float64 // twice its share
}

const (
	// Squared lengths below longest cannot make a score overflow, and underflow
	// costs a score less than tiny.
	longest, tiny = 1e36, 1e-30
	// widestSieve keeps the rounding errors' own errors within a tenth of them.
	widestSieve = 1 << 20
	tallestScreen = 64
)

// screenShapes gives how many float32 values a vector holds, and how many
// vectors high a screen is.
var screenShapes = [...]struct{ lanes, vectors int }{avx2: {8, 2}, avx512: {16, 4}}

// A screen holds a few rows column by column, and what was found for each.
type screen struct {
	values       []float32
	lengths      [tallestScreen]float64
	index        [tallestScreen]int32
	best, second [tallestScreen]float32
}

func newSieve(centroids []float64, dim int) *sieve {
	if active == portable || dim > widestSieve {
		return nil
	}
	k := len(centroids) / dim
	s := &sieve{
		origin: make([]float64, dim), slack: 1.1 * float64(dim+4) * 0x1p-24,
		doubled: make([]float32, k*dim), biases: make([]float32, k), spans: make([]float64, k),
	}
	for c := range k {
		add(s.origin, rowOf(centroids, c, dim))
	}
	for j := range s.origin {
		s.origin[j] /= float64(k)
	}
	distances(s.spans, centroids, s.origin)
	for c, length := range s.spans {
		if !(length < longest) {
			return nil
		}
		s.biases[c], s.spans[c] = float32(length*(1-2*s.slack)), 4*s.slack*length
		doubled := rowOf(s.doubled, c, dim)
		for j, x := range rowOf(centroids, c, dim) {
			doubled[j] = float32(-2 * (x - s.origin[j]))
		}
	}
	return s
}

// sift places the chosen rows that it is sure of, and returns the others in
// the memory of chosen.
func (s *sieve) sift(t *screen, index []int32, margin []float32, rows []float64, chosen []int32) []int32 {
	const spareColumns = 7 // the kernels fill up to eight columns at a time
	shape := screenShapes[active]
	height := shape.lanes * shape.vectors
	t.values = resize(t.values, height*(len(s.origin)+spareColumns))
	doubtful := chosen[:0]
	for group := range slices.Chunk(chosen, height) {
		s.score(t, rows, group)
		for lane, i := range group {
			c, length := t.index[lane], t.lengths[lane]
			blur := s.slack*length + tiny
			m := marginBetween(float64(t.best[lane])+length+blur+s.spans[c], float64(t.second[lane])+length-blur)
			if index[i], margin[i] = c, m; m == 0 || !(length < longest) {
				doubtful = append(doubtful, i)
			}
		}
	}
	return doubtful
}

func (s *sieve) score(t *screen, rows []float64, chosen []int32) {
	lanes := screenShapes[active].lanes
	var group [8]int32 // a short one is filled up with rows that came before
	for first := 0; first < len(chosen); first += lanes / 2 {
		copy(group[:], chosen[first:])
		if active == avx512 {
			fillScreenAVX512(t.values[first:], t.lengths[first:], rows, s.origin, &group)
		} else {
			fillScreenAVX2(t.values[first:], t.lengths[first:], rows, s.origin, &group)
		}
	}
	// The rows of the next call are fetched at the pace at which these are used.
	const cacheLine = 64
	dim, top, bottom := len(s.origin), int(chosen[0]), int(chosen[len(chosen)-1])
	from, step := 8*(len(rows)+top*dim), min(32*(bottom+1-top)/len(s.biases)+1, cacheLine)
	vectors := (len(chosen) + lanes - 1) / lanes
	if active == avx512 {
		scoreScreenAVX512(t.index[:], t.best[:], t.second[:], t.values, s.doubled, s.biases, dim, vectors, rows, from, step)
	} else {
		scoreScreenAVX2(t.index[:], t.best[:], t.second[:], t.values, s.doubled, s.biases, dim, vectors, rows, from, step)
	}
}
