package serializer_test

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
)

// wireCases gives each value as JSON, and in CBOR's diagnostic notation, where
// _2 and _3 mark finite floats of 32 and 64 bits.
var wireCases = []struct {
	value      any
	json, cbor string
}{
	{struct{ Z, A any }{nil, []bool{true, false}}, `{"Z":null,"A":[true,false]}`, `{"Z": null, "A": [true, false]}`},
	{[]int{23, 24, -24, -25, 256, 65536, 1 << 32}, `[23,24,-24,-25,256,65536,4294967296]`, `[23, 24, -24, -25, 256, 65536, 4294967296]`},
	{uint64(math.MaxUint64), `18446744073709551615`, `18446744073709551615`},
	{int64(math.MinInt64), `-9223372036854775808`, `-9223372036854775808`},
	{[]any{2.0, math.Copysign(0, -1), 1e21}, `[2.0,-0.0,1e+21]`, `[2.0_3, -0.0_3, 1.0e+21_3]`},
	{float32(0.5), `{"$float32":0.5}`, `0.5_2`},
	{math.Inf(-1), `{"$float64":"-Infinity"}`, `-Infinity`},
	{math.Float64frombits(0x7ff8 << 48), `{"$float64":"NaN"}`, `NaN`},
	{[]any{"<\n", []byte{1, 2, 3}}, `["<\n",{"$bin":"AQID"}]`, `["<\n", h'010203']`},
	{[]float64{1}, `{"$float64s":[1]}`, `86(h'000000000000f03f')`},
	{[]float32{math.Float32frombits(0xffc00001)}, `{"$float32s":["NaN:ffc00001"]}`, `85(h'0100c0ff')`},
	{[]int64{-2}, `{"$int64s":[-2]}`, `79(h'feffffffffffffff')`},
	{[]int32{1, 2}, `{"$int32s":[1,2]}`, `78(h'0100000002000000')`},
	{map[string]string{"$bin": "$"}, `{"$$bin":"$"}`, `{"$bin": "$"}`},
}

func TestJSONWireForm(t *testing.T) {
	s := open(t, "json")
	for _, c := range wireCases {
		result, wire := encode(t, s, c.value)
		if string(wire) != c.json {
			t.Errorf("got %s, want %s", wire, c.json)
		}
		var indented, got bytes.Buffer
		if err := json.Indent(&indented, wire, "", "\t"); err != nil {
			t.Errorf("encoding/json cannot read %s: %v", wire, err)
		}
		if err := s.Decode(&got, indented.Bytes(), len(result)); err != nil || !bytes.Equal(got.Bytes(), result) {
			t.Errorf("%s, indented: got %x, %v; want %x", wire, got.Bytes(), err, result)
		}
	}
}

func TestCBORWireForm(t *testing.T) {
	notation, err := cbor.DiagOptions{FloatPrecisionIndicator: true}.DiagMode()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range wireCases {
		_, wire := encode(t, open(t, "cbor"), c.value)
		if got, err := notation.Diagnose(wire); err != nil || got != c.cbor {
			t.Errorf("got %s, %v; want %s", got, err, c.cbor)
		}
	}
}

func TestMalformedWireIsRefused(t *testing.T) {
	for _, c := range []struct{ format, wire, want string }{
		{"json", `[1,]`, "invalid character"},
		{"json", "\"\xff\"", "not valid UTF-8"},
		{"json", `18446744073709551616`, "want an integer of 64 bits"},
		{"json", `1e999`, "want a float of 64 bits"},
		{"json", `{"$ref":1}`, `unknown tag "$ref"`},
		{"json", `{"$bin":"","a":1}`, "must be the only key"},
		{"json", `{"a":1,"$bin":""}`, "must be the only key"},
		{"json", `{"$bin":"!"}`, "base64"},
		{"json", `{"$bin":[1]}`, "cannot hold ["},
		{"json", `{"$int64s":1}`, "cannot hold 1"},
		{"json", `{"$int32s":[2147483648]}`, "want an integer of 32 bits"},
		{"json", `{"$float64s":[[1]]}`, "found [, want a float"},
		{"json", `{"$float64":"NaN:0"}`, "want a float"},
		{"json", strings.Repeat("[", 65) + strings.Repeat("]", 65), "more than 64 deep"},
		{"cbor", "\x9b\xff\xff\xff\xff\xff\xff\xff\xff", "unexpected EOF"},
		{"cbor", "\x5b\xff\xff\xff\xff\xff\xff\xff\xff", "unexpected EOF"},
		{"cbor", "\x3b\x80\x00\x00\x00\x00\x00\x00\x00", "below the range of int64"},
		{"cbor", "\x81\x9f\xff", "at byte 1: a result cannot hold an item that starts with 0x9f"},
		{"cbor", "\xf9\x3c\x00", "starts with 0xf9"},
		{"cbor", "\xc2\x41\x01", "tag 2 is not a typed array"},
		{"cbor", "\xd8\x56\x00", "tag 86 is not a typed array"},
		{"cbor", "\xd8\x56\x41\x00", "not a multiple of 8"},
		{"cbor", "\xa1\x01\x01", "a map key is an integer"},
		{"cbor", "\x61\xff", "not valid UTF-8"},
		{"cbor", strings.Repeat("\x81", 65) + "\x00", "more than 64 deep"},
	} {
		err := open(t, c.format).Decode(new(bytes.Buffer), []byte(c.wire), 1<<20)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q: got %v, want an error with %q", c.format, c.wire, err, c.want)
		}
	}
}
