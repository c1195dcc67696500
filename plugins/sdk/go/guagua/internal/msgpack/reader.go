package msgpack

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
)

var errMalformed = errors.New("the bytes are cut short, or are not a result")

type kind int

const (
	kindNil kind = iota
	kindBool
	kindInt
	kindUint // above the range of int64
	kindFloat
	kindString
	kindBin
	kindTyped
	kindArray
	kindMap
)

func (k kind) String() string {
	return [...]string{"nil", "a boolean", "an integer", "an integer", "a float", "a string", "bytes", "an array", "an array", "a map"}[k]
}

// A token is a whole value, or the start of an array or a map.
type token struct {
	kind    kind
	bits    uint64       // of a boolean, an integer or a float64
	length  int          // of bytes, an array or a map
	bytes   []byte       // of a string, bytes or a typed array
	element reflect.Kind // of bytes or a typed array
}

func intToken(n int64) token     { return token{kind: kindInt, bits: uint64(n)} }
func floatToken(f float64) token { return token{kind: kindFloat, bits: math.Float64bits(f)} }

func uintToken(n uint64) token {
	if n > math.MaxInt64 {
		return token{kind: kindUint, bits: n}
	}
	return intToken(int64(n))
}

// at returns an element of a typed array.
func (t token) at(i int) token {
	switch t.element {
	case reflect.Float64:
		return token{kind: kindFloat, bits: binary.LittleEndian.Uint64(t.bytes[8*i:])}
	case reflect.Float32:
		return floatToken(float64(math.Float32frombits(binary.LittleEndian.Uint32(t.bytes[4*i:]))))
	case reflect.Int64:
		return intToken(int64(binary.LittleEndian.Uint64(t.bytes[8*i:])))
	}
	return intToken(int64(int32(binary.LittleEndian.Uint32(t.bytes[4*i:]))))
}

// A reader yields tokens. Once it is broken, they are all nil.
type reader struct {
	rest   []byte
	broken bool
}

func (r *reader) next() token {
	switch code := byte(r.number(1)); {
	case r.broken, code == codeNil:
		return token{}
	case code < codeFixMap, code >= codeNegative:
		return intToken(int64(int8(code)))
	case code < codeFixArray:
		return r.container(kindMap, uint64(code-codeFixMap))
	case code < codeFixStr:
		return r.container(kindArray, uint64(code-codeFixArray))
	case code < codeNil:
		return token{kind: kindString, bytes: r.take(uint64(code - codeFixStr))}
	case code < codeFalse:
		return r.fail()
	case code <= codeTrue:
		return token{kind: kindBool, bits: uint64(code - codeFalse)}
	case code < codeExt8:
		b := r.take(r.number(1 << (code - codeBin8)))
		return token{kind: kindBin, length: len(b), bytes: b, element: reflect.Uint8}
	case code <= codeExt32:
		return r.typed(r.number(1 << (code - codeExt8)))
	case code == codeFloat32:
		return floatToken(float64(math.Float32frombits(uint32(r.number(4)))))
	case code == codeFloat64:
		return token{kind: kindFloat, bits: r.number(8)}
	case code < codeInt8:
		return uintToken(r.number(1 << (code - codeUint8)))
	case code < codeFixExt1:
		size := uint64(1) << (code - codeInt8)
		unused := 64 - 8*size
		return intToken(int64(r.number(size)<<unused) >> unused)
	case code < codeStr8:
		return r.typed(1 << (code - codeFixExt1))
	case code < codeArray16:
		return token{kind: kindString, bytes: r.take(r.number(1 << (code - codeStr8)))}
	case code < codeMap16:
		return r.container(kindArray, r.number(2<<(code-codeArray16)))
	default:
		return r.container(kindMap, r.number(2<<(code-codeMap16)))
	}
}

func (r *reader) fail() token {
	r.rest, r.broken = nil, true
	return token{}
}

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *reader) number(size uint64) (n uint64) {
	for _, b := range r.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// container believes no length beyond the bytes that are left.
func (r *reader) container(k kind, length uint64) token {
	if length > uint64(len(r.rest)) {
		return r.fail()
	}
	return token{kind: k, length: int(length)}
}

func (r *reader) typed(size uint64) token {
	ext := r.number(1)
	payload := r.take(size)
	if ext < 1 || ext >= uint64(len(typedElements)) || len(payload) == 0 || int(payload[0]) >= len(payload) {
		return r.fail()
	}
	t := token{kind: kindTyped, bytes: payload[1+int(payload[0]):], element: typedElements[ext]}
	width := 4
	if t.element == reflect.Float64 || t.element == reflect.Int64 {
		width = 8
	}
	if t.length = len(t.bytes) / width; len(t.bytes)%width != 0 {
		return r.fail()
	}
	return t
}

// skip passes over one value.
func (r *reader) skip() {
	for pending := 1; pending > 0 && !r.broken; pending-- {
		if t := r.next(); t.kind == kindArray {
			pending += t.length
		} else if t.kind == kindMap {
			pending += 2 * t.length
		}
	}
}
