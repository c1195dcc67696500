package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// network emits the float32 kernels that train a neural network.
func (t target) network() {
	t.addOuterProducts()
	t.narrow()
	t.mix()
	t.adamStep()
	t.activate("relu", func(x vector) vector { return t.apply(VMAXPS, t.zero(), x) })
	t.activate("sigmoid", t.sigmoid32)
	t.activate("tanh", func(x vector) vector {
		y := t.sigmoid32(t.apply(VADDPS, x, x))
		return t.apply(VSUBPS, t.apply(VADDPS, y, y), constant32(1))
	})
	t.chain("reluChain", func(y vector) vector {
		return t.clamp32(t.apply(VMULPS, y, constant32(0x1p127)), 0, 1)
	})
	t.chain("sigmoidChain", func(y vector) vector {
		return t.apply(VMULPS, y, t.apply(VSUBPS, t.splat32(1), y))
	})
	t.chain("tanhChain", func(y vector) vector {
		slope := t.splat32(1)
		VFNMADD231PS(y, y, slope)
		return slope
	})
}

// addOuterProducts keeps blocks of dst in registers, as matMul does, while it
// goes down the rows of a and b.
func (t target) addOuterProducts() {
	const float32Size = 4
	t.kernel("addOuterProducts", "func(dst, a, b []float32, m, k, n int)", func() {
		dstTop, bTop := base("dst"), base("b")
		aStride, stride := times(integer("k"), float32Size), times(integer("n"), float32Size)
		t.eachStrip(stride, t.registers/8, []Register{dstTop, bTop}, func(s strip) {
			dst, aTop, left := clone(dstTop), base("a"), integer("k")
			addBlock := func(height int) {
				a, b := clone(aTop), clone(bTop)
				block, column := make([][]vector, height), make([]Mem, height)
				for i := range block {
					block[i], column[i] = t.zeros(s.vectors), at(a).Offset(i*float32Size)
				}
				repeat(integer("m"), 1, func() {
					t.addOuterProduct(block, column, s.loadAll(b))
					advance(aStride, a)
					advance(stride, b)
				})
				for _, row := range block {
					for i, total := range row {
						s.store(dst, i, t.apply(VADDPS, total, s.load(dst, i)))
					}
					advance(stride, dst)
				}
				advance(U32(height*float32Size), aTop)
			}
			// Layers tend to be of even size, and a block of one row is slow.
			for _, height := range []int{6, 2, 1} {
				repeat(left, height, func() { addBlock(height) })
			}
		})
	})
}

// narrow is the same on every target, since it waits for memory.
func (t target) narrow() {
	t.kernel("narrow", "func(dst []float32, src []float64)", func() {
		dst, src, left, v := base("dst"), base("src"), length("dst"), XMM()
		repeat(left, cacheLine/8, func() {
			PREFETCHT0(at(src).Offset(lead))
			for half := range 2 {
				VCVTPD2PSY(at(src).Offset(half*cacheLine/2), v)
				VMOVUPS(v, at(dst).Offset(half*cacheLine/4))
			}
			advance(U32(cacheLine/2), dst)
			advance(U32(cacheLine), src)
		})
		repeat(left, 1, func() {
			VCVTSD2SS(at(src), v, v)
			VMOVSS(v, at(dst))
			advance(U32(4), dst)
			advance(U32(8), src)
		})
	})
}

func (t target) mix() {
	t.kernel("mix", "func(dst, src []float32, keep, take float32)", func() {
		dst, src, keep, take := base("dst"), base("src"), t.argument32("keep"), t.argument32("take")
		t.span(sizeOf32("dst")).eachVector([]Register{dst, src}, func(s strip) {
			total := t.apply(VMULPS, s.load(dst, 0), keep)
			VFMADD231PS(s.load(src, 0), take, total)
			s.store(dst, 0, t.flush(total))
		})
	})
}

func (t target) adamStep() {
	t.kernel("adamStep", "func(x, means, squares, gradient []float32, decay, rate, epsilon float32)", func() {
		x, means, squares, gradient := base("x"), base("means"), base("squares"), base("gradient")
		rate, epsilon, decay := t.argument32("rate"), t.argument32("epsilon"), t.argument32("decay")
		rest := t.apply(VSUBPS, t.splat32(1), decay)
		t.span(sizeOf32("x")).eachVector([]Register{x, means, squares, gradient}, func(s strip) {
			g, square, root := t.flush(s.load(gradient, 0)), t.splat32(0x1p-100), t.newVector()
			VFMADD231PS(s.load(squares, 0), decay, square)
			VFMADD231PS(t.apply(VMULPS, g, g), rest, square)
			s.store(squares, 0, square)
			VSQRTPS(square, root)
			moved := s.load(x, 0)
			VFNMADD231PS(t.apply(VDIVPS, s.load(means, 0), t.apply(VADDPS, root, epsilon)), rate, moved)
			s.store(x, 0, t.flush(moved))
		})
	})
}

// activate emits the kernel rows[i][j] = f(rows[i][j] + bias[j]).
func (t target) activate(name string, f func(vector) vector) {
	t.kernel(name, "func(rows, bias []float32, n int)", func() {
		next, columns := base("rows"), t.span(sizeOf32("bias"))
		repeat(integer("n"), 1, func() {
			row, bias := clone(next), base("bias")
			columns.eachVector([]Register{row, bias}, func(s strip) {
				s.store(row, 0, f(t.apply(VADDPS, s.load(row, 0), s.load(bias, 0))))
			})
			advance(columns.size, next)
		})
	})
}

// chain emits the kernel deltas[i] *= slope(outputs[i]).
func (t target) chain(name string, slope func(vector) vector) {
	t.kernel(name, "func(deltas, outputs []float32)", func() {
		deltas, outputs := base("deltas"), base("outputs")
		t.span(sizeOf32("deltas")).eachVector([]Register{deltas, outputs}, func(s strip) {
			s.store(deltas, 0, t.flush(t.apply(VMULPS, slope(s.load(outputs, 0)), s.load(deltas, 0))))
		})
	})
}

// sigmoid32 finds exp(-x) as exp does, with fewer terms. The clamp keeps the
// result far from the subnormal numbers.
func (t target) sigmoid32(x vector) vector {
	const (
		mantissaBits, exponentBias = 23, 127
		rounder                    = 1.5*(1<<mantissaBits) + exponentBias
		degree                     = 6
	)
	r := t.clamp32(t.apply(VSUBPS, t.zero(), x), -30, 30)
	biased := t.splat32(rounder)
	VFMADD231PS(constant32(math.Log2E), r, biased)
	VFMADD231PS(constant32(-math.Ln2), t.apply(VSUBPS, biased, constant32(rounder)), r)
	series := t.splat32(1 / math.Gamma(degree+1))
	for k := float64(degree); k > 0; k-- {
		VFMADD213PS(constant32(1/math.Gamma(k)), r, series)
	}
	VFMADD213PS(constant32(1), t.apply(VPSLLD, biased, U8(mantissaBits)), series)
	return t.apply(VDIVPS, t.splat32(1), series)
}

// flush follows vec's function of that name.
func (t target) flush(x vector) vector {
	return t.apply(VSUBPS, t.apply(VADDPS, x, constant32(0x1p-26)), constant32(0x1p-26))
}

// clamp32 lets NaN through.
func (t target) clamp32(x vector, low, high float64) vector {
	return t.apply(VMINPS, t.splat32(high), t.apply(VMAXPS, t.splat32(low), x))
}

func constant32(x float64) Mem {
	bits := uint64(math.Float32bits(float32(x)))
	return constantBits(bits<<32 | bits)
}

func (t target) splat32(x float64) vector { return t.load(constant32(x), nil) }

func (t target) argument32(name string) vector {
	v := t.newVector()
	VBROADCASTSS(Load(Param(name), XMM()), v)
	return v
}

func sizeOf32(slice string) Register { return times(length(slice), 4) }
