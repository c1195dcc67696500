package vec

func distances(dst, rows, point []float64) {
	switch active {
	case avx512:
		distancesAVX512(dst, rows, point)
	case avx2:
		distancesAVX2(dst, rows, point)
	default:
		distancesPortable(dst, rows, point)
	}
}

func addOffsets(o *Offsets, rows, centroids, weights []float64, index []int32) (inertia float64, undone int) {
	switch active {
	case avx512:
		return addOffsetsAVX512(o.sums, o.totals, rows, centroids, weights, index, o.dim, o.stride)
	case avx2:
		return addOffsetsAVX2(o.sums, o.totals, rows, centroids, weights, index, o.dim, o.stride)
	default:
		return addOffsetsPortable(o, rows, centroids, weights, index)
	}
}
