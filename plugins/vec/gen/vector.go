package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const widestVector = 64

// tables holds the read-only data emitted so far, by name.
var tables = map[string]Mem{}

// table returns data that holds one widest vector for each of the words.
func table(name string, words ...uint64) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for offset := 0; offset < len(words)*widestVector; offset += 8 {
			DATA(offset, U64(words[offset/widestVector]))
		}
	}
	return tables[name]
}

// constantBits and constant return a vector in memory with the value in every lane.
func constantBits(bits uint64) Mem { return table(fmt.Sprintf("x%016x", bits), bits) }
func constant(x float64) Mem       { return constantBits(math.Float64bits(x)) }

// firstBytes returns the mask for the first size bytes of a vector. It is a
// window on a run of ones followed by a run of zeros.
func (t target) firstBytes(size Register) mask {
	window := GP64()
	LEAQ(table("onesThenZeros", math.MaxUint64, 0).Offset(widestVector), window)
	SUBQ(size, window)
	return t.loadMask(at(window))
}

func (t target) load(src Mem, m mask) vector {
	if m != nil {
		return t.loadMasked(src, m)
	}
	v := t.newVector()
	VMOVUPS(src, v)
	return v
}

func (t target) store(dst Mem, v vector, m mask) {
	if m != nil {
		t.storeMasked(dst, v, m)
		return
	}
	VMOVUPS(v, dst)
}

func (t target) splat(x float64) vector { return t.load(constant(x), nil) }

func (t target) broadcast(src Op) vector {
	v := t.newVector()
	VBROADCASTSD(src, v)
	return v
}

func (t target) zero() vector {
	v := t.newVector()
	VXORPD(v, v, v)
	return v
}

func (t target) zeros(n int) []vector {
	vectors := make([]vector, n)
	for i := range vectors {
		vectors[i] = t.zero()
	}
	return vectors
}

// apply returns "a instruction b" in a new vector.
func (t target) apply(instruction func(...Op), a vector, b Op) vector {
	v := t.newVector()
	instruction(b, a, v)
	return v
}

func (t target) add(a vector, b Op) vector { return t.apply(VADDPD, a, b) }
func (t target) sub(a vector, b Op) vector { return t.apply(VSUBPD, a, b) }
func (t target) mul(a vector, b Op) vector { return t.apply(VMULPD, a, b) }
func (t target) div(a vector, b Op) vector { return t.apply(VDIVPD, a, b) }

// min and max give b if either is NaN.
func (t target) min(a vector, b Op) vector { return t.apply(VMINPD, a, b) }
func (t target) max(a vector, b Op) vector { return t.apply(VMAXPD, a, b) }

// addProduct adds a times b to total, in place.
func addProduct(total, a vector, b Op) { VFMADD231PD(b, a, total) }

// multiplyAdd sets x to x times a, plus b.
func multiplyAdd(x, a vector, b Op) { VFMADD213PD(b, a, x) }

// fold combines the lanes of each vector, and returns the outcome for vector i
// in lane i. It takes one vector, or one for each lane, and combines in the
// same order either way.
func (t target) fold(combine func(vector, Op) vector, vectors ...vector) vector {
	for piece := 1; piece < t.lanes(); piece *= 2 {
		var halved []vector
		for i := 0; i < len(vectors); i += 2 {
			even, odd := t.unzip(vectors[i], vectors[(i+1)%len(vectors)], piece)
			halved = append(halved, combine(even, odd))
		}
		vectors = halved
	}
	return vectors[0]
}

// transpose turns the rows of a square into its columns.
func (t target) transpose(vectors []vector) []vector {
	for piece := 1; piece < t.lanes(); piece *= 2 {
		var evens, odds []vector
		for i := 0; i < len(vectors); i += 2 {
			even, odd := t.unzip(vectors[i], vectors[i+1], piece)
			evens, odds = append(evens, even), append(odds, odd)
		}
		vectors = append(evens, odds...)
	}
	return vectors
}
