// Package json is the serializer that sends results as JSON, and loses nothing.
//
// Nil, booleans, strings, arrays and maps are plain JSON, with keys in their
// order. A number with a point or an exponent is a float64, and any other is an
// integer. The rest are objects whose only key is a tag:
//
//	{"$float32":0.5}
//	{"$float64":"Infinity"}
//	{"$bin":"AQID"}                 in base64
//	{"$float64s":[1,0.5,"NaN"]}     and $float32s, $int64s and $int32s
//
// Inside these, a float that is not finite is "Infinity", "-Infinity", "NaN" for
// the standard quiet NaN, or "NaN:" and its bits in hexadecimal. A result's own
// key that starts with $ gets one more $ in front.
package json

import (
	"github.com/guagua-go/guagua/builtin/serializer/internal/translator"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the json serializer.
var Plugin = plugins.Plugin{
	Name:    "json",
	Summary: "Sends results as readable JSON, with tags for what JSON lacks.",
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return translator.New("json", format{}), nil
	},
}

type format struct{}

// tags holds the quoted key of each kind that can need one.
var tags = [...]string{
	serializer.Float64:      `"$float64"`,
	serializer.Float32:      `"$float32"`,
	serializer.Bin:          `"$bin"`,
	serializer.Float64Array: `"$float64s"`,
	serializer.Float32Array: `"$float32s"`,
	serializer.Int64Array:   `"$int64s"`,
	serializer.Int32Array:   `"$int32s"`,
}

// quietNaN returns the bits that "NaN" stands for in a float of the given kind.
func quietNaN(kind serializer.Kind) uint64 {
	if kind == serializer.Float32 {
		return 0x7fc00000
	}
	return 0x7ff8000000000000
}
