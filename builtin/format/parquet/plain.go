package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"

	spec "github.com/parquet-go/parquet-go/format"
)

// A plain is values one after another. With a width of 0, each follows its length.
type plain struct {
	data  []byte
	width int
}

// take returns the bytes of up to most values, all of one size, and their count.
// That is 0 if too few are left.
func (p *plain) take(most int) (values []byte, count int) {
	if p.width == 0 {
		value, rest, err := cutPrefixed(p.data)
		if err != nil {
			return nil, 0
		}
		p.data = rest
		return value, 1
	}
	size := most * p.width
	if size > len(p.data) {
		return nil, 0
	}
	values, p.data = p.data[:size], p.data[size:]
	return values, most
}

// most bounds the number of values.
func (p *plain) most() int {
	if p.width == 0 {
		return len(p.data) / 4
	}
	return len(p.data) / p.width
}

// cutPrefixed splits off the bytes that a four-byte length announces.
func cutPrefixed(data []byte) (first, rest []byte, err error) {
	if len(data) < 4 {
		return nil, nil, errShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	if end > len(data) {
		return nil, nil, errShort
	}
	return data[4:end], data[end:], nil
}

// toPlain rewrites a page that has at most rows values.
func (r *reader) toPlain(encoding spec.Encoding, data []byte, rows int) (_ plain, err error) {
	dst := r.decoded[:0]
	switch boolean := r.physical == spec.Boolean; {
	case len(data) == 0, encoding == spec.Plain && !boolean:
		return plain{data, r.width}, nil
	case encoding == spec.Plain:
		dst = appendBits(dst, data)
	case encoding == spec.RLE && boolean:
		dst, err = appendRuns(dst, data, rows)
	case encoding == spec.ByteStreamSplit && r.width > 0 && len(data)%r.width == 0:
		dst = appendJoined(dst, data, r.width)
	case encoding == spec.DeltaBinaryPacked && (r.physical == spec.Int32 || r.physical == spec.Int64):
		dst, _, err = appendDeltas(dst, data, rows, r.width)
	case encoding == spec.DeltaLengthByteArray, encoding == spec.DeltaByteArray:
		dst, err = appendArrays(dst, data, rows, r.width, encoding == spec.DeltaByteArray)
	default:
		err = fmt.Errorf("its %s values do not fit the encoding %s", r.physical, encoding)
	}
	r.decoded = dst
	return plain{dst, r.width}, err
}

// appendBits gives each bit a byte.
func appendBits(dst, data []byte) []byte {
	dst = slices.Grow(dst, 8*len(data))
	for _, b := range data {
		dst = append(dst, b&1, b&2, b&4, b&8, b&16, b&32, b&64, b&128)
	}
	return dst
}

// appendRuns gives a byte to each of up to most booleans that are stored in runs.
func appendRuns(dst, data []byte, most int) ([]byte, error) {
	data, _, err := cutPrefixed(data)
	runs := hybrid{data: data, width: 1}
	for err == nil && len(runs.data) > 0 {
		if err = runs.nextRun(); err != nil {
			break
		}
		if runs.packed {
			dst, runs.data = appendBits(dst, runs.data[:runs.left/8]), runs.data[runs.left/8:]
			continue
		}
		for range min(runs.left, min(most, maxPage)-len(dst)) {
			dst = append(dst, byte(runs.value))
		}
	}
	return dst, err
}

// appendJoined joins values whose first bytes all come first, then their second.
func appendJoined(dst, data []byte, width int) []byte {
	start, count := len(dst), len(data)/width
	dst = slices.Grow(dst, len(data))[:start+len(data)]
	for j := range width {
		for i, b := range data[j*count:][:count] {
			dst[start+i*width+j] = b
		}
	}
	return dst
}
