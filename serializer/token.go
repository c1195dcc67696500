package serializer

import (
	"encoding/binary"
	"math"
)

// A Token is a scalar, a typed array, or one end of a map or an array.
type Token struct {
	Kind Kind

	// Bits holds a bool as 0 or 1, an integer in two's complement, or a float
	// in the IEEE 754 form of its own width.
	Bits uint64

	// Len counts the entries of a map, or the elements of any kind of array.
	Len int

	// Bytes holds a key, a string, a bin, or the little-endian elements of a
	// typed array.
	Bytes []byte
}

// A Kind says what a [Token] is.
type Kind uint8

// The kinds of token.
const (
	Nil Kind = iota
	Bool
	Int  // any integer that fits an int64
	Uint // a larger one
	Float64
	Float32
	String
	Bin
	Array // followed by Len values and an ArrayEnd
	ArrayEnd
	Map // followed by Len pairs of a Key and a value, and a MapEnd
	Key
	MapEnd

	// The typed arrays, in the order of their ext types.
	Float64Array
	Float32Array
	Int64Array
	Int32Array
)

var kindNames = [...]string{
	Nil: "nil", Bool: "a boolean", Int: "an integer", Uint: "an integer",
	Float64: "a float", Float32: "a float", String: "a string", Bin: "bytes",
	Array: "an array", ArrayEnd: "the end of an array",
	Map: "a map", Key: "a key", MapEnd: "the end of a map",
	Float64Array: "a float64 array", Float32Array: "a float32 array",
	Int64Array: "an int64 array", Int32Array: "an int32 array",
}

// String describes the kind for a message, as in "a map".
func (k Kind) String() string { return kindNames[k] }

// Elem returns the kind and the size in bytes of a typed array's elements.
// For any other kind the size is 0.
func (k Kind) Elem() (kind Kind, size int) {
	switch k {
	case Float64Array:
		return Float64, 8
	case Float32Array:
		return Float32, 4
	case Int64Array:
		return Int, 8
	case Int32Array:
		return Int, 4
	}
	return Nil, 0
}

// At returns element i of a typed array.
func (t Token) At(i int) Token {
	kind, size := t.Kind.Elem()
	if size == 8 {
		return Token{Kind: kind, Bits: binary.LittleEndian.Uint64(t.Bytes[8*i:])}
	}
	bits := binary.LittleEndian.Uint32(t.Bytes[4*i:])
	if kind == Int {
		return Token{Kind: kind, Bits: uint64(int32(bits))}
	}
	return Token{Kind: kind, Bits: uint64(bits)}
}

// Float returns the float64 nearest to a number of any kind.
func (t Token) Float() float64 {
	switch t.Kind {
	case Int:
		return float64(int64(t.Bits))
	case Uint:
		return float64(t.Bits)
	case Float32:
		return float64(math.Float32frombits(uint32(t.Bits)))
	}
	return math.Float64frombits(t.Bits)
}

// UintToken returns n as an Int if it fits, and otherwise as a Uint.
func UintToken(n uint64) Token {
	if n > math.MaxInt64 {
		return Token{Kind: Uint, Bits: n}
	}
	return Token{Kind: Int, Bits: n}
}

// BoolToken returns b as a token.
func BoolToken(b bool) Token {
	if b {
		return Token{Kind: Bool, Bits: 1}
	}
	return Token{Kind: Bool}
}

// FloatToken returns f as a token of the given kind, Float64 or Float32.
func FloatToken(kind Kind, f float64) Token {
	if kind == Float32 {
		return Token{Kind: kind, Bits: uint64(math.Float32bits(float32(f)))}
	}
	return Token{Kind: kind, Bits: math.Float64bits(f)}
}
