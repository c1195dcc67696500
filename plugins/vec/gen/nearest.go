package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The search for nearest centroids works on a tile: a few rows stored column
// by column, so that each lane follows one row and no sum crosses lanes.
// The tileHeight of package vec must match.
const tileVectors = 4

func (t target) tileColumnSize() int { return tileVectors * t.size }

// fillTile transposes rows into a tile, which must have room for a whole
// number of vectors' worth of columns. It prefetches the rows that follow.
func (t target) fillTile() {
	t.kernel("fillTile", "func(tile, rows []float64, dim int)", func() {
		top, next, ahead := base("tile"), base("rows"), base("rows")
		advance(sizeOf("rows"), ahead)
		columns := t.span(times(integer("dim"), 8))
		for range tileVectors {
			rows, pointers := takeRows(next, columns.size, t.lanes())
			tile := clone(top)
			columns.eachVector(pointers, func(s strip) {
				square := make([]vector, len(rows))
				for i, row := range rows {
					square[i] = t.load(row, s.last)
				}
				for j, column := range t.transpose(square) {
					t.store(at(tile).Offset(j*t.tileColumnSize()), column, nil)
				}
				advance(U32(t.lanes()*t.tileColumnSize()), tile)
				prefetch(ahead, t.lanes()*t.size)
				advance(U32(t.lanes()*t.size), ahead)
			})
			advance(U32(t.size), top)
		}
	})
}

// searchTile finds, for each row of a tile, the nearest of k centroids and the
// squared distance to it. The index is a float64, to share a lane with the distance.
func (t target) searchTile() {
	t.kernel("searchTile", "func(index, distance, tile, centroids []float64, k, dim int)", func() {
		index, distance := at(base("index")), at(base("distance"))
		for i := range tileVectors {
			t.store(index.Offset(i*t.size), t.zero(), nil)
			t.store(distance.Offset(i*t.size), t.splat(math.Inf(1)), nil)
		}
		next, stride, current := base("centroids"), times(integer("dim"), 8), t.zero()
		inBlocks(integer("k"), t.registers/2/tileVectors, func(block int) {
			for _, distances := range t.squaredDistances(takeRows(next, stride, block)) {
				for i, d := range distances {
					index, distance := index.Offset(i*t.size), distance.Offset(i*t.size)
					t.store(index, t.choose(d, less, distance, current, t.load(index, nil)), nil)
					t.store(distance, t.min(d, distance), nil)
				}
				VADDPD(constant(1), current, current)
			}
		})
	})
}

// squaredDistances returns, for each centroid, its distances to the tile's
// rows. It subtracts before it squares: the shortcut through dot products
// loses every digit when the data lie far from the origin.
func (t target) squaredDistances(centroids []Mem, pointers []Register) [][]vector {
	totals := make([][]vector, len(centroids))
	for c := range totals {
		totals[c] = t.zeros(tileVectors)
	}
	tile, column := base("tile"), strip{t: t, vectors: tileVectors}
	repeat(integer("dim"), 1, func() {
		values := column.loadAll(tile)
		for c, centroid := range centroids {
			coordinate := t.broadcast(centroid)
			for i, x := range values {
				d := t.sub(x, coordinate)
				addProduct(totals[c][i], d, d)
			}
		}
		advance(U32(t.tileColumnSize()), tile)
		advance(U32(8), pointers...)
	})
	return totals
}
