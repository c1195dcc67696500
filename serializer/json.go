package serializer

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"math"
	"strconv"
)

// WriteJSON writes a result as plain, compact JSON, for people and scripts. It
// adds no newline, and writes nothing if data is not a result.
//
// Keys keep their order, integers are exact, and floats look as they do in
// encoding/json. Those that are not finite become the strings "NaN", "Infinity"
// and "-Infinity". Typed arrays become arrays, and bins base64 text.
func WriteJSON(w io.Writer, data []byte) error {
	text, err := AppendJSON(nil, data, Token.AppendJSON)
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// AppendJSON appends a result to b as JSON. It writes the maps and plain arrays,
// and has leaf append each key and every other value.
func AppendJSON(b, data []byte, leaf func(Token, []byte) []byte) ([]byte, error) {
	afterValue := false
	err := Walk(data, func(t Token) {
		if afterValue && t.Kind != ArrayEnd && t.Kind != MapEnd {
			b = append(b, ',')
		}
		afterValue = t.Kind != Array && t.Kind != Map && t.Kind != Key
		switch t.Kind {
		case Array:
			b = append(b, '[')
		case ArrayEnd:
			b = append(b, ']')
		case Map:
			b = append(b, '{')
		case MapEnd:
			b = append(b, '}')
		case Key:
			b = append(leaf(t, b), ':')
		default:
			b = leaf(t, b)
		}
	})
	return b, err
}

// AppendJSON appends a key, a scalar or a typed array to b as [WriteJSON] shows it.
func (t Token) AppendJSON(b []byte) []byte {
	switch t.Kind {
	case Nil:
		return append(b, "null"...)
	case Bool:
		return strconv.AppendBool(b, t.Bits != 0)
	case Int:
		return strconv.AppendInt(b, int64(t.Bits), 10)
	case Uint:
		return strconv.AppendUint(b, t.Bits, 10)
	case Float64:
		return appendFloat(b, t.Float(), 64)
	case Float32:
		return appendFloat(b, t.Float(), 32)
	case String, Key:
		return appendString(b, string(t.Bytes))
	case Bin:
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), t.Bytes), '"')
	}
	return t.AppendJSONElements(b, Token.AppendJSON)
}

// AppendJSONElements appends a typed array to b as a JSON array, and has element
// append each of its numbers.
func (t Token) AppendJSONElements(b []byte, element func(Token, []byte) []byte) []byte {
	b = append(b, '[')
	for i := range t.Len {
		if i > 0 {
			b = append(b, ',')
		}
		b = element(t.At(i), b)
	}
	return append(b, ']')
}

func appendString(b []byte, s string) []byte {
	text := bytes.NewBuffer(b)
	enc := json.NewEncoder(text)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes, and a buffer always takes it
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// appendFloat matches encoding/json, which has no call that appends one number.
func appendFloat(b []byte, f float64, bits int) []byte {
	small, large := 1e-6, 1e21 // between these there is no exponent
	if bits == 32 {
		small, large = float64(float32(small)), float64(float32(large))
	}
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(b, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(b, `"-Infinity"`...)
	case size == 0, small <= size && size < large:
		return strconv.AppendFloat(b, f, 'f', -1, bits)
	}
	b = strconv.AppendFloat(b, f, 'e', -1, bits)
	if last := len(b) - 1; string(b[last-3:last]) == "e-0" {
		return append(b[:last-1], b[last]) // 1e-07 becomes 1e-7
	}
	return b
}
