package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// matMul computes dst in blocks that fill three quarters of the registers,
// which leaves room for a row of b and one value of a.
func (t target) matMul() {
	const tallest, float32Size = 6, 4
	t.kernel("matMul", "func(dst, a, b []float32, m, k, n int)", func() {
		dstTop, bTop := base("dst"), base("b")
		aStride, stride := times(integer("k"), float32Size), times(integer("n"), float32Size)
		t.eachStrip(stride, t.registers/8, []Register{dstTop, bTop}, func(s strip) {
			dst, a := clone(dstTop), base("a")
			inBlocks(integer("m"), tallest, func(height int) {
				block := make([][]vector, height)
				for i := range block {
					block[i] = t.zeros(s.vectors)
				}
				aRows, aPointers := takeRows(a, aStride, height)
				b := clone(bTop)
				repeat(integer("k"), 1, func() {
					t.addOuterProduct(block, aRows, s.loadAll(b))
					advance(U32(float32Size), aPointers...)
					advance(stride, b)
				})
				for _, row := range block {
					s.storeAll(dst, row)
					advance(stride, dst)
				}
			})
		})
	})
}

// addOuterProduct adds column[i] times row to block[i], in float32.
func (t target) addOuterProduct(block [][]vector, column []Mem, row []vector) {
	for i, totals := range block {
		x := t.newVector()
		VBROADCASTSS(column[i], x)
		for j, total := range totals {
			VFMADD231PS(row[j], x, total)
		}
	}
}
