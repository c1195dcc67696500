package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/parquet-go/bitpack"
)

// A hybrid reads Parquet's mix of repeated values and bit-packed groups of eight.
type hybrid struct {
	data  []byte
	width int
	// The current run has this many values left. They are packed, or all value.
	left   int
	packed bool
	value  int32
	// buffer[:used] was last returned, and the rest was unpacked with it.
	buffer []int32
	used   int
}

func (h *hybrid) reset(data []byte, width int) {
	*h = hybrid{data: data, width: width, buffer: h.buffer[:0]}
}

// startsWith reports whether the first run repeats a value count times or more.
func (h *hybrid) startsWith(count int, value int32) bool {
	first := *h
	return first.nextRun() == nil && !first.packed && first.left >= count && first.value == value
}

// next returns count values, which are valid until the next call.
func (h *hybrid) next(count int) ([]int32, error) {
	values := append(slices.Grow(h.buffer[:0], count+8), h.buffer[h.used:]...)
	for len(values) < count {
		if h.left == 0 {
			if err := h.nextRun(); err != nil {
				return nil, err
			}
		}
		n := min(h.left, count-len(values))
		if h.packed {
			n = min(h.left, (n+7)&^7)
			h.data = unpack(values[len(values):][:n], h.data, h.width)
		} else {
			run := values[len(values):][:n]
			for i := range run {
				run[i] = h.value
			}
		}
		values, h.left = values[:len(values)+n], h.left-n
	}
	h.buffer, h.used = values, count
	return values[:count], nil
}

func (h *hybrid) nextRun() error {
	header, size := binary.Uvarint(h.data)
	if size <= 0 {
		return errShort
	} else if header > math.MaxUint32 || h.width > 32 {
		return errors.New("a run of values is too large")
	}
	h.data, h.left, h.packed = h.data[size:], int(header>>1), header&1 == 1
	if h.packed {
		if h.left *= 8; h.width > 0 {
			// Some writers leave out the padding of the last run.
			h.left = min(h.left, 8*len(h.data)/h.width)
		}
		return nil
	}
	var value [4]byte
	size = (h.width + 7) / 8
	if copy(value[:size], h.data) < size {
		return errShort
	}
	h.data, h.value = h.data[size:], int32(binary.LittleEndian.Uint32(value[:]))
	return nil
}

// unpack fills dst from src, which must be long enough, and returns the rest.
func unpack[T int32 | int64](dst []T, src []byte, width int) []byte {
	size := (len(dst)*width + 7) / 8
	if size == 0 {
		clear(dst)
		return src
	}
	// The library reads past the last value. Growing copies only at a buffer's end.
	padded := slices.Grow(src[:size], bitpack.PaddingInt64)
	bitpack.Unpack(dst, padded[:size+bitpack.PaddingInt64], uint(width))
	return src[size:]
}
