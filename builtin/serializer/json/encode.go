package json

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/guagua-go/guagua/serializer"
)

func (format) Append(b, result []byte) ([]byte, error) {
	return serializer.AppendJSON(b, result, appendLeaf)
}

func appendLeaf(t serializer.Token, b []byte) []byte {
	switch {
	case t.Kind == serializer.Key && bytes.HasPrefix(t.Bytes, []byte("$")):
		t.Bytes = slices.Concat([]byte("$"), t.Bytes)
	case t.Kind == serializer.Float64 && !math.IsNaN(t.Float()) && !math.IsInf(t.Float(), 0):
		return appendWithPoint(t, b)
	case tags[t.Kind] != "":
		b = append(append(append(b, '{'), tags[t.Kind]...), ':')
		return append(appendContent(t, b), '}')
	}
	return t.AppendJSON(b)
}

// appendWithPoint appends a finite float so that it cannot pass for an integer.
func appendWithPoint(t serializer.Token, b []byte) []byte {
	start := len(b)
	if b = t.AppendJSON(b); !isFloat(b[start:]) {
		b = append(b, ".0"...)
	}
	return b
}

func isFloat(number []byte) bool { return bytes.ContainsAny(number, ".eE") }

// appendContent appends what follows a tag.
func appendContent(t serializer.Token, b []byte) []byte {
	if _, size := t.Kind.Elem(); size > 0 {
		return t.AppendJSONElements(b, appendContent)
	}
	float := t.Kind == serializer.Float64 || t.Kind == serializer.Float32
	if float && math.IsNaN(t.Float()) && t.Bits != quietNaN(t.Kind) {
		return fmt.Appendf(b, `"NaN:%x"`, t.Bits)
	}
	return t.AppendJSON(b)
}
