package parquet

import (
	"encoding/binary"
	"errors"
)

// maxDeltaBlock is far above the 128 to 2,048 values that writers choose.
const maxDeltaBlock = 1 << 16

var errDeltas = errors.New("its deltas make no sense")

// varints reads numbers from the front of data, and remembers a failure.
type varints struct {
	data   []byte
	failed bool
}

func (v *varints) unsigned() uint64 {
	n, size := binary.Uvarint(v.data)
	v.data, v.failed = v.data[max(0, size):], v.failed || size <= 0
	return n
}

func (v *varints) signed() int64 {
	n := v.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// appendDeltas appends up to most integers of DELTA_BINARY_PACKED, in width bytes
// each, and returns the data that follows them.
func appendDeltas(dst, data []byte, most, width int) (_, rest []byte, err error) {
	in := varints{data: data}
	block, parts, count, value := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if in.failed || block > maxDeltaBlock || parts == 0 || parts > block || block%(8*parts) != 0 || count > uint64(min(most, maxPage/width)) {
		return nil, nil, errDeltas
	}
	put := func() { dst = binary.LittleEndian.AppendUint64(dst, uint64(value))[:len(dst)+width] }
	if count > 0 {
		put()
	}
	deltas := make([]int64, block/parts)
	for left := int(count) - 1; left > 0; {
		least := in.signed()
		if in.failed || len(in.data) < int(parts) {
			return nil, nil, errShort
		}
		widths := in.data[:parts]
		for in.data = in.data[parts:]; left > 0 && len(widths) > 0; widths = widths[1:] {
			bits := int(widths[0])
			if bits > 64 || len(deltas)*bits/8 > len(in.data) {
				return nil, nil, errDeltas
			}
			in.data = unpack(deltas, in.data, bits)
			for _, delta := range deltas[:min(left, len(deltas))] {
				value += least + delta
				put()
			}
			left -= len(deltas)
		}
	}
	return dst, in.data, nil
}

// appendArrays appends up to most byte arrays whose lengths are stored as deltas.
// If they are prefixed, each starts with some bytes of the one before.
func appendArrays(dst, data []byte, most, width int, prefixed bool) (_ []byte, err error) {
	var prefixes, suffixes, last []byte
	if prefixed {
		if prefixes, data, err = appendDeltas(nil, data, most, 4); err != nil {
			return nil, err
		}
	}
	if suffixes, data, err = appendDeltas(nil, data, most, 4); err != nil {
		return nil, err
	}
	if prefixed && len(prefixes) != len(suffixes) {
		return nil, errDeltas
	}
	for at := 0; at < len(suffixes); at += 4 {
		prefix, suffix := 0, int(binary.LittleEndian.Uint32(suffixes[at:]))
		if prefixed {
			prefix = int(binary.LittleEndian.Uint32(prefixes[at:]))
		}
		size := prefix + suffix
		if prefix > len(last) || suffix > len(data) || len(dst)+size > maxPage || width > 0 && size != width {
			return nil, errDeltas
		}
		if width == 0 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(size))
		}
		dst = append(append(dst, last[:prefix]...), data[:suffix]...)
		last, data = dst[len(dst)-size:], data[suffix:]
	}
	return dst, nil
}
