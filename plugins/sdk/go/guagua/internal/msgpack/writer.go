package msgpack

import "math"

// The first bytes of MessagePack values. A code that ends in 8 or 16 is followed
// by those for each doubling of that width.
const (
	codeFixMap   = 0x80
	codeFixArray = 0x90
	codeFixStr   = 0xa0
	codeNil      = 0xc0
	codeFalse    = 0xc2
	codeTrue     = 0xc3
	codeBin8     = 0xc4
	codeExt8     = 0xc7
	codeExt32    = 0xc9
	codeFloat32  = 0xca
	codeFloat64  = 0xcb
	codeUint8    = 0xcc
	codeInt8     = 0xd0
	codeFixExt1  = 0xd4
	codeStr8     = 0xd9
	codeArray16  = 0xdc
	codeMap16    = 0xde
	codeNegative = 0xe0
)

// A writer appends values, each in its shortest form.
type writer struct{ data []byte }

// put writes a code, and then the low size bytes of n.
func (w *writer) put(code byte, n uint64, size int) {
	w.data = append(w.data, code)
	for size--; size >= 0; size-- {
		w.data = append(w.data, byte(n>>(8*size)))
	}
}

// fitted writes n with the narrowest of a family of codes, whose first has size bytes.
func (w *writer) fitted(code byte, n uint64, size int) {
	for n>>(8*size) != 0 {
		code, size = code+1, 2*size
	}
	w.put(code, n, size)
}

func (w *writer) uint(n uint64) {
	if n <= math.MaxInt8 {
		w.put(byte(n), 0, 0)
	} else {
		w.fitted(codeUint8, n, 1)
	}
}

func (w *writer) int(n int64) {
	switch {
	case n >= 0:
		w.uint(uint64(n))
	case n >= -32:
		w.put(byte(n), 0, 0)
	default:
		code, size := byte(codeInt8), 1
		for n>>(8*size-1) != -1 {
			code, size = code+1, 2*size
		}
		w.put(code, uint64(n), size)
	}
}

func (w *writer) string(s string) {
	if len(s) < 32 {
		w.put(codeFixStr|byte(len(s)), 0, 0)
	} else {
		w.fitted(codeStr8, uint64(len(s)), 1)
	}
	w.data = append(w.data, s...)
}

func (w *writer) bin(b []byte) {
	w.fitted(codeBin8, uint64(len(b)), 1)
	w.data = append(w.data, b...)
}

// open starts an array or a map of n entries.
func (w *writer) open(fixCode, code16 byte, n, depth int) error {
	switch {
	case depth == maxDepth:
		return errTooDeep
	case n < 16:
		w.put(fixCode|byte(n), 0, 0)
	default:
		w.fitted(code16, uint64(n), 2)
	}
	return nil
}

// typed pads the elements so that they start at a multiple of 8.
func (w *writer) typed(ext byte, elements []byte) {
	const header = 7 // the code, the length, the type and the count of padding
	padding := -(len(w.data) + header) & 7
	w.put(codeExt32, uint64(1+padding+len(elements)), 4)
	w.data = append(w.data, ext)
	w.put(byte(padding), 0, padding)
	w.data = append(w.data, elements...)
}
