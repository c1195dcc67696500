package number

import (
	"encoding/binary"
	"math/bits"
)

// This file only ever takes short cuts. Whatever it declines, valid or not,
// is left to strconv.

const ones = 0x0101010101010101 // times a byte, gives that byte in every place

var (
	tens      = [9]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	floatTens = [8]float64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}
)

// Run parses numbers from the start of text into values, for as long as each
// is plainly written and directly followed by the separator. It returns how
// many it parsed and the bytes that they and their separators took. It may
// stop anywhere; Parse has the last word on what comes next.
func Run(values []float64, text []byte, separator, mark byte) (count, size int) {
	for count < len(values) {
		value, n := scan(text[size:], mark)
		if n == 0 || size+n == len(text) || text[size+n] != separator {
			break
		}
		values[count] = value
		count, size = count+1, size+n+1
	}
	return count, size
}

// scan parses a number of up to 19 digits from the start of text, and returns
// the bytes that it took, or 0 to decline.
func scan(text []byte, mark byte) (value float64, size int) {
	if len(text) == 0 {
		return 0, 0
	}
	negative := oneIf(text[0] == '-')
	mantissa, end := appendDigits(0, text, negative)
	digits, exponent := end-negative, 0
	if digits == 0 {
		return 0, 0
	}
	if end < len(text) && text[end] == mark {
		start := end + 1
		mantissa, end = appendDigits(mantissa, text, start)
		exponent = start - end
		digits -= exponent
	}
	if digits > 19 {
		return 0, 0
	}
	value, ok := compose(mantissa, exponent)
	if !ok {
		return 0, 0
	}
	if negative == 1 {
		value = -value
	}
	return value, end
}

func appendDigits(n uint64, text []byte, at int) (_ uint64, end int) {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones
		if count := countDigits(word); count < 8 {
			return n*tens[count] + valueOf(word<<(64-8*count)), at + count
		}
		n = n*1e8 + valueOf(word)
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}

func countDigits(word uint64) int {
	return bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) / 8
}

func valueOf(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func compose(mantissa uint64, exponent int) (float64, bool) {
	if mantissa >= 1<<53 || exponent < -7 {
		return 0, false
	}
	return float64(mantissa) / floatTens[-exponent], true
}
