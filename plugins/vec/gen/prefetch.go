package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A gradient pass calls rowDots and then accumulate on each run of rows, so it
// reads every row twice. To keep memory busy all the while, both kernels
// prefetch at half the pace at which they read: rowDots from the middle of the
// run to its end, and accumulate from there to the middle of the next run.
const (
	fromMiddle = 1
	fromEnd    = 2
)

const (
	cacheLine = 64
	// lead moves all prefetches this much further on, to cover memory's latency.
	lead = 8 << 10
	// longestRun is where prefetching stops: rows would leave the cache unread.
	longestRun = 256 << 10
)

// A prefetcher holds twice the address that it has reached, so that it can move
// by half of any size. Zero turns it off.
type prefetcher struct{ doubled Register }

func newPrefetcher(from int) prefetcher {
	size, doubled := sizeOf("rows"), times(base("rows"), 2)
	advance(times(size, from), doubled)
	advance(U32(2*lead), doubled)
	ifAbove(size, longestRun, func() { XORQ(doubled, doubled) })
	return prefetcher{doubled}
}

// keepPace accounts for reading a strip of 1, 2, 4 or 8 rows.
func (p prefetcher) keepPace(rows int, s strip) {
	ifAbove(p.doubled, 0, func() {
		address := clone(p.doubled)
		SHRQ(U8(1), address)
		prefetch(address, rows*s.vectors*s.t.size/2)
		if size, fixed := s.size.(U32); fixed {
			advance(U32(rows)*size, p.doubled)
		} else {
			LEAQ(at(p.doubled).Idx(s.size.(Register), uint8(rows)), p.doubled)
		}
	})
}

func prefetch(address Register, size int) {
	for offset := 0; offset < size; offset += cacheLine {
		PREFETCHT0(at(address).Offset(offset))
	}
}
