package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A target describes an instruction set.
type target struct {
	name      string
	size      int // of a vector
	registers int // how many vectors fit in registers
	instructions
}

var targets = []target{
	{name: "AVX512", size: 64, registers: 32, instructions: avx512{}},
	{name: "AVX2", size: 32, registers: 16, instructions: avx2{}},
}

// lanes returns how many float64 values a vector holds.
func (t target) lanes() int { return t.size / 8 }

type (
	vector = VecVirtual

	// A mask picks the lanes that a load or store touches; nil picks them all.
	mask Register
)

// instructions are the operations that each instruction set spells its own way.
type instructions interface {
	newVector() vector

	// loadMask picks the 32-bit lanes whose bits are set in memory.
	loadMask(bits Mem) mask
	// loadMasked gives zero in the other lanes.
	loadMasked(src Mem, m mask) vector
	storeMasked(dst Mem, v vector, m mask)

	// choose gives yes in the lanes where "a test b" holds, and no elsewhere.
	choose(a vector, test comparison, b, yes Op, no vector) vector

	// unzip is one step of a transposition. It cuts a and b into pieces of
	// the given number of lanes, and parts the even pieces from the odd.
	unzip(a, b vector, piece int) (even, odd vector)

	// scale gives x times 2 to the power of n, a whole number within ±2000.
	scale(x, n vector) vector
}

// A comparison is a predicate of VCMPPD.
type comparison = U8

const (
	equal   comparison = 0x00
	less    comparison = 0x11
	notLess comparison = 0x15 // also holds for NaN
)

type avx512 struct{}

func (avx512) newVector() vector { return ZMM() }

func (avx512) loadMask(bits Mem) mask {
	v, m := ZMM(), K()
	VMOVUPS(bits, v)
	VPMOVD2M(v, m)
	return m
}

func (avx512) loadMasked(src Mem, m mask) vector {
	v := ZMM()
	VMOVUPS_Z(src, m, v)
	return v
}

func (avx512) storeMasked(dst Mem, v vector, m mask) { VMOVUPS(v, m, dst) }

func (avx512) choose(a vector, test comparison, b, yes Op, no vector) vector {
	holds, v := K(), ZMM()
	VCMPPD(test, b, a, holds)
	VMOVUPD(no, v)
	VMOVUPD(yes, holds, v)
	return v
}

func (avx512) unzip(a, b vector, piece int) (even, odd vector) {
	even, odd = ZMM(), ZMM()
	if piece == 1 {
		VUNPCKLPD(b, a, even)
		VUNPCKHPD(b, a, odd)
	} else {
		VSHUFF64X2(U8(0b10_00_10_00), b, a, even)
		VSHUFF64X2(U8(0b11_01_11_01), b, a, odd)
	}
	return even, odd
}

func (avx512) scale(x, n vector) vector {
	v := ZMM()
	VSCALEFPD(n, x, v)
	return v
}

type avx2 struct{}

func (avx2) newVector() vector { return YMM() }

func (avx2) loadMask(bits Mem) mask {
	m := YMM()
	VMOVUPS(bits, m)
	return m
}

func (avx2) loadMasked(src Mem, m mask) vector {
	v := YMM()
	VMASKMOVPS(src, m, v)
	return v
}

func (avx2) storeMasked(dst Mem, v vector, m mask) { VMASKMOVPS(v, m, dst) }

func (avx2) choose(a vector, test comparison, b, yes Op, no vector) vector {
	holds, v := YMM(), YMM()
	VCMPPD(test, b, a, holds)
	VBLENDVPD(holds, yes, no, v)
	return v
}

func (avx2) unzip(a, b vector, piece int) (even, odd vector) {
	even, odd = YMM(), YMM()
	if piece == 1 {
		VUNPCKLPD(b, a, even)
		VUNPCKHPD(b, a, odd)
	} else {
		VPERM2F128(U8(0x20), b, a, even)
		VPERM2F128(U8(0x31), b, a, odd)
	}
	return even, odd
}

// scale multiplies twice, because only half of n is sure to fit an exponent.
func (avx2) scale(x, n vector) vector {
	const roundDown = 1
	half, rest := YMM(), YMM()
	VMULPD(constant(0.5), n, half)
	VROUNDPD(U8(roundDown), half, half)
	VSUBPD(half, n, rest)
	for _, power := range []vector{half, rest} {
		VADDPD(constant(1<<mantissaBits+exponentBias), power, power)
		VPSLLQ(U8(mantissaBits), power, power)
		VMULPD(power, x, power)
		x = power
	}
	return x
}
