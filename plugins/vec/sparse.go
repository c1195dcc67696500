package vec

// Prefetch starts to bring the beginnings of some rows into the cache, where the
// processor allows it. It changes nothing, and an index may be out of range.
func Prefetch(rows []float64, width int, indices []int32) { prefetchRows(rows, width, indices) }
