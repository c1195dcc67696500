package vec

import "sync"

// A tile holds a few rows column by column, which is how the kernels search them.
type tile struct {
	height          int
	values          []float64
	index, distance [tallestTile]float64
}

const (
	tallestTile = 32
	// smallTile is how many values a tile may hold even if the rows have fewer.
	smallTile = 1 << 17
)

var (
	tileHeight = [...]int{avx2: 16, avx512: tallestTile}
	tiles      = sync.Pool{New: func() any { return new(tile) }}
)

func nearest(index []int32, distance, rows, centroids []float64, dim int) {
	height := tileHeight[active]
	if active == portable || height*dim > max(len(rows), smallTile) {
		nearestPortable(index, distance, rows, centroids, dim)
		return
	}
	t := tiles.Get().(*tile)
	defer tiles.Put(t)
	t.resize(height, dim)
	for start := 0; start < len(index); start += height {
		end := min(start+height, len(index))
		t.fill(rows[start*dim:end*dim], dim)
		t.search(centroids, dim)
		copy(distance[start:end], t.distance[:])
		for i, c := range t.index[:end-start] {
			index[start+i] = int32(c)
		}
	}
}

func (t *tile) resize(height, dim int) {
	const spareColumns = 7 // the kernels fill up to eight columns at a time
	size := height * (dim + spareColumns)
	if cap(t.values) < size {
		t.values = make([]float64, size)
	}
	t.height, t.values = height, t.values[:size]
}

func (t *tile) fill(rows []float64, dim int) {
	switch {
	case len(rows) < t.height*dim:
		clear(t.values)
		for i := range len(rows) / dim {
			for j, x := range rowOf(rows, i, dim) {
				t.values[j*t.height+i] = x
			}
		}
	case active == avx512:
		fillTileAVX512(t.values, rows, dim)
	default:
		fillTileAVX2(t.values, rows, dim)
	}
}

func (t *tile) search(centroids []float64, dim int) {
	k := len(centroids) / dim
	if active == avx512 {
		searchTileAVX512(t.index[:], t.distance[:], t.values, centroids, k, dim)
	} else {
		searchTileAVX2(t.index[:], t.distance[:], t.values, centroids, k, dim)
	}
}
