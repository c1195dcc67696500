package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// prefetchRows needs no vector instructions, so it is emitted once.
func prefetchRows() {
	TEXT("prefetchRows", NOSPLIT, "func(rows []float64, width int, indices []int32)")
	Pragma("noescape")
	rows, stride, next := base("rows"), times(integer("width"), 8), base("indices")
	repeat(length("indices"), 1, func() {
		offset := GP64()
		MOVLQSX(at(next), offset)
		IMULQ(stride, offset)
		PREFETCHT0(at(rows).Idx(offset, 1))
		advance(U32(4), next)
	})
	RET()
}
