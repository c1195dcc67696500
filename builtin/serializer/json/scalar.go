package json

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/guagua-go/guagua/serializer"
)

func parseString(word []byte) (serializer.Token, error) {
	var s string
	err := json.Unmarshal(word, &s)
	return serializer.Token{Kind: serializer.String, Bytes: []byte(s)}, err
}

func parseBin(word []byte) (serializer.Token, error) {
	var b []byte
	err := json.Unmarshal(word, &b)
	return serializer.Token{Kind: serializer.Bin, Bytes: b}, err
}

// parseNumber reads a number of the given kind and width in bits.
func parseNumber(word []byte, kind serializer.Kind, width int) (t serializer.Token, err error) {
	switch {
	case kind == serializer.Int:
		var n int64
		n, err = strconv.ParseInt(string(word), 10, width)
		t = serializer.Token{Kind: kind, Bits: uint64(n)}
	case kind == serializer.Uint:
		var n uint64
		n, err = strconv.ParseUint(string(word), 10, width)
		t = serializer.UintToken(n)
	case word[0] == '"':
		t, err = parseNonFinite(word[1:len(word)-1], kind, width)
	default:
		var f float64
		f, err = strconv.ParseFloat(string(word), width)
		t = serializer.FloatToken(kind, f)
	}
	if err != nil {
		return t, fmt.Errorf("found %.40s, want %v of %d bits", word, kind, width)
	}
	return t, nil
}

func parseNonFinite(name []byte, kind serializer.Kind, width int) (serializer.Token, error) {
	switch string(name) {
	case "Infinity":
		return serializer.FloatToken(kind, math.Inf(1)), nil
	case "-Infinity":
		return serializer.FloatToken(kind, math.Inf(-1)), nil
	case "NaN":
		return serializer.Token{Kind: kind, Bits: quietNaN(kind)}, nil
	}
	digits, ok := bytes.CutPrefix(name, []byte("NaN:"))
	bits, err := strconv.ParseUint(string(digits), 16, width)
	t := serializer.Token{Kind: kind, Bits: bits}
	if !ok || err != nil || !math.IsNaN(t.Float()) {
		return t, strconv.ErrSyntax
	}
	return t, nil
}
