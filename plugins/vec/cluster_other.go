//go:build !amd64

package vec

func distances(dst, rows, point []float64) {
	distancesPortable(dst, rows, point)
}

func addOffsets(o *Offsets, rows, centroids, weights []float64, index []int32) (inertia float64, undone int) {
	return addOffsetsPortable(o, rows, centroids, weights, index)
}

// Without vectors, float32 is no faster, so nothing is screened.
type (
	sieve  struct{}
	screen struct{}
)

func newSieve([]float64, int) *sieve { return nil }

func (*sieve) sift(_ *screen, _ []int32, _ []float32, _ []float64, chosen []int32) []int32 {
	return chosen
}
