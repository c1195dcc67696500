package cbor

import (
	"encoding/binary"
	"math"

	"github.com/guagua-go/guagua/serializer"
)

func (format) Append(b, result []byte) ([]byte, error) {
	err := serializer.Walk(result, func(t serializer.Token) { b = appendItem(b, t) })
	return b, err
}

func appendItem(b []byte, t serializer.Token) []byte {
	switch t.Kind {
	case serializer.Nil:
		return append(b, itemNull)
	case serializer.Bool:
		return append(b, itemFalse+byte(t.Bits))
	case serializer.Int, serializer.Uint:
		if t.Kind == serializer.Int && int64(t.Bits) < 0 {
			return appendHead(b, majorNegative, ^t.Bits)
		}
		return appendHead(b, majorUint, t.Bits)
	case serializer.Float64:
		return binary.BigEndian.AppendUint64(append(b, itemFloat64), t.Bits)
	case serializer.Float32:
		return binary.BigEndian.AppendUint32(append(b, itemFloat32), uint32(t.Bits))
	case serializer.String, serializer.Key:
		return appendString(b, majorText, t.Bytes)
	case serializer.Bin:
		return appendString(b, majorBytes, t.Bytes)
	case serializer.Array:
		return appendHead(b, majorArray, uint64(t.Len))
	case serializer.Map:
		return appendHead(b, majorMap, uint64(t.Len))
	case serializer.ArrayEnd, serializer.MapEnd:
		return b
	}
	return appendString(appendHead(b, majorTag, arrayTags[t.Kind]), majorBytes, t.Bytes)
}

func appendString(b []byte, major byte, content []byte) []byte {
	return append(appendHead(b, major, uint64(len(content))), content...)
}

func appendHead(b []byte, major byte, n uint64) []byte {
	switch {
	case n < follows1:
		return append(b, major|byte(n))
	case n <= math.MaxUint8:
		return append(b, major|follows1, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, major|follows2), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(b, major|follows4), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(b, major|follows8), n)
}
