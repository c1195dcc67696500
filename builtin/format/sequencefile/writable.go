package sequencefile

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

const writables = "org.apache.hadoop.io."

// A writable appends the text of a serialised object, and reports whether data
// is exactly one such object.
type writable func(dst, data []byte) (text []byte, ok bool)

func writableOf(class string) writable {
	switch strings.TrimPrefix(class, writables) {
	case "Text":
		return func(dst, data []byte) ([]byte, bool) {
			size, text, ok := cutVint(data)
			return append(dst, text...), ok && size == int64(len(text))
		}
	case "BytesWritable":
		return func(dst, data []byte) ([]byte, bool) {
			if len(data) < 4 {
				return nil, false
			}
			return append(dst, data[4:]...), int(binary.BigEndian.Uint32(data)) == len(data)-4
		}
	case "VIntWritable", "VLongWritable":
		return func(dst, data []byte) ([]byte, bool) {
			n, rest, ok := cutVint(data)
			return appendInteger(dst, n), ok && len(rest) == 0
		}
	case "BooleanWritable":
		return fixed(1, func(dst []byte, n int64) []byte { return strconv.AppendBool(dst, n != 0) })
	case "ByteWritable":
		return fixed(1, appendInteger)
	case "ShortWritable":
		return fixed(2, appendInteger)
	case "IntWritable":
		return fixed(4, appendInteger)
	case "LongWritable":
		return fixed(8, appendInteger)
	case "FloatWritable":
		return fixed(4, func(dst []byte, n int64) []byte {
			return strconv.AppendFloat(dst, float64(math.Float32frombits(uint32(n))), 'f', -1, 32)
		})
	case "DoubleWritable":
		return fixed(8, func(dst []byte, n int64) []byte {
			return strconv.AppendFloat(dst, math.Float64frombits(uint64(n)), 'f', -1, 64)
		})
	}
	return nil
}

// fixed is the writable of a signed big-endian integer of size bytes.
func fixed(size int, text func(dst []byte, n int64) []byte) writable {
	return func(dst, data []byte) ([]byte, bool) {
		if len(data) != size {
			return nil, false
		}
		return text(dst, extend(int64(int8(data[0])), data[1:])), true
	}
}

func appendInteger(dst []byte, n int64) []byte { return strconv.AppendInt(dst, n, 10) }

// extend shifts bytes into the low end of n.
func extend(n int64, data []byte) int64 {
	for _, b := range data {
		n = n<<8 | int64(b)
	}
	return n
}

const maxVint = 9

// cutVint reads one of Hadoop's integers of variable length. A first byte from
// -112 up is the value. One below gives the sign and the count of bytes to come.
func cutVint(data []byte) (n int64, rest []byte, ok bool) {
	if len(data) == 0 {
		return 0, nil, false
	}
	first, rest := int8(data[0]), data[1:]
	if first >= -112 {
		return int64(first), rest, true
	}
	size, negative := int(-112-first), first < -120
	if negative {
		size -= 8
	}
	if size > len(rest) {
		return 0, nil, false
	}
	if n = extend(0, rest[:size]); negative {
		n = ^n
	}
	return n, rest[size:], true
}
