// Package cbor is the serializer that sends results as CBOR (RFC 8949).
//
// Each value becomes the CBOR item of the same type, with a definite length and
// the shortest head. Keys keep their order, and floats their width and bits. A
// typed array is a byte string under its little-endian tag from RFC 8746: 86 for
// float64, 85 for float32, 79 for int64 and 78 for int32. Decoding refuses other
// tags, indefinite lengths, half-precision floats and undefined.
package cbor

import (
	"github.com/guagua-go/guagua/builtin/serializer/internal/translator"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the cbor serializer.
var Plugin = plugins.Plugin{
	Name:    "cbor",
	Summary: "Sends results as CBOR, with typed arrays as in RFC 8746.",
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return translator.New("cbor", format{}), nil
	},
}

// format maps tokens to items one for one. Going through Go values, as CBOR
// libraries do, would lose the order of keys and the width of floats.
type format struct{}

// An item starts with a major type in three bits and an argument in five.
const (
	majorUint = iota << 5
	majorNegative
	majorBytes
	majorText
	majorArray
	majorMap
	majorTag
	majorSimple

	argumentMask = 1<<5 - 1
)

// These arguments say that the real one follows, in 1, 2, 4 or 8 bytes.
const (
	follows1 = 24 + iota
	follows2
	follows4
	follows8
)

// The first bytes of the simple values and floats.
const (
	itemFalse   = majorSimple | 20
	itemTrue    = majorSimple | 21
	itemNull    = majorSimple | 22
	itemFloat32 = majorSimple | follows4
	itemFloat64 = majorSimple | follows8
)

var arrayTags = map[serializer.Kind]uint64{
	serializer.Float64Array: 86,
	serializer.Float32Array: 85,
	serializer.Int64Array:   79,
	serializer.Int32Array:   78,
}
