package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The layout of a float64.
const (
	signBit        = 1 << 63
	mantissaBits   = 52
	exponentBias   = 1023
	smallestNormal = 0x1p-1022
)

// ln2High is short enough that its product with any exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// exp writes x as n ln 2 + r, with n whole and |r| at most half of ln 2, and
// sums the Taylor series of exp(r).
func (t target) exp(x vector) vector {
	const (
		underflows, overflows = -746, 710
		rounder               = 1.5 * (1 << mantissaBits) // adding it drops the fraction
		terms                 = 12
	)
	r := t.min(t.splat(overflows), t.max(t.splat(underflows), x))
	n := t.splat(rounder)
	addProduct(n, r, constant(math.Log2E))
	n = t.sub(n, constant(rounder))
	addProduct(r, n, constant(-ln2High))
	addProduct(r, n, constant(-ln2Low))
	series := t.polynomial(r, terms, func(k float64) float64 { return 1 / math.Gamma(k+3) })
	multiplyAdd(series, r, constant(1)) // the two largest terms come last, to round least
	multiplyAdd(series, r, constant(1))
	return t.scale(series, n)
}

// log writes x as (1 + f) times a power of two. With s = f / (2 + f),
//
//	log(1 + f) = 2 atanh(s) = f - s (f - s² (2/3 + 2s²/5 + 2s⁴/7 + ...))
//
// where the exact term f carries most of the value.
func (t target) log(x vector) vector {
	const terms = 10
	mantissa, exponent := t.split(x)
	f := t.sub(mantissa, constant(1))
	s := t.div(f, t.add(f, constant(2)))
	square := t.mul(s, s)
	series := t.polynomial(square, terms, func(k float64) float64 { return 2 / (2*k + 3) })
	VFMSUB213PD(f, square, series) // series = series * square - f

	y := t.mul(exponent, constant(ln2Low))
	addProduct(y, s, series)
	y = t.add(y, f)
	addProduct(y, exponent, constant(ln2High))

	y = t.choose(x, equal, constant(0), constant(math.Inf(-1)), y)
	y = t.choose(x, less, constant(0), constant(math.NaN()), y)
	return t.choose(x, notLess, constant(math.Inf(1)), x, y)
}

// split writes a positive x as a mantissa from √½ to √2, times 2 to the power
// of an exponent.
func (t target) split(x vector) (mantissa, exponent vector) {
	const whole = 1 << mantissaBits // the low bits of whole + i are the integer i
	tiny := constant(smallestNormal)
	normal := t.choose(x, less, tiny, t.mul(x, constant(whole)), x)
	offset := t.choose(x, less, tiny, constant(whole+exponentBias+mantissaBits), t.splat(whole+exponentBias))

	// After this addition, mantissas of √2 and more have carried into the exponent.
	lowest := math.Float64bits(math.Sqrt2 / 2)
	bits := t.apply(VPADDQ, normal, constantBits(math.Float64bits(1)-lowest))
	mantissa = t.apply(VPADDQ, t.apply(VANDPD, bits, constantBits(whole-1)), constantBits(lowest))
	biased := t.apply(VORPD, t.apply(VPSRLQ, bits, U8(mantissaBits)), constant(whole))
	return mantissa, t.sub(biased, offset)
}

// polynomial sums coefficient(k) times x to the power of k, for an even number
// of terms. Even and odd terms form separate chains, which run side by side.
func (t target) polynomial(x vector, terms float64, coefficient func(k float64) float64) vector {
	square := t.mul(x, x)
	even, odd := t.splat(coefficient(terms-2)), t.splat(coefficient(terms-1))
	for k := terms - 4; k >= 0; k -= 2 {
		multiplyAdd(even, square, constant(coefficient(k)))
		multiplyAdd(odd, square, constant(coefficient(k+1)))
	}
	addProduct(even, odd, x)
	return even
}
