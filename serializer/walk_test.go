package serializer_test

import (
	"strings"
	"testing"

	"github.com/guagua-go/guagua/serializer"
)

var malformed = []struct{ hex, want string }{
	{"", "ends too early"},
	{"c1", "no value starts with 0xc1"},
	{"01 02", "after 1 of 2 bytes: more bytes follow"},
	{"dd ffffffff", "ends too early"},
	{"df ffffffff a0 00", "ends too early"},
	{"db ffffffff 61", "ends too early"},
	{"c6 ffffffff 00", "ends too early"},
	{"c9 ffffffff 01 00", "ends too early"},
	{"81 01 01", "a map key is an integer"},
	{"81 c4 00 01", "a map key is bytes"},
	{"81 a1 ff 01", "not valid UTF-8"},
	{"a3 eda080", "not valid UTF-8"},
	{"d6 ff 00000000", "ext type -1 is not a typed array"},
	{"d4 00 00", "ext type 0 is not"},
	{"d4 05 00", "ext type 5 is not"},
	{"c7 00 01", "must start with a byte from 0 to 7"},
	{"c7 09 01 08 0000000000000000", "must start with a byte from 0 to 7"},
	{"d5 01 02 00", "that many zero bytes"},
	{"d5 01 01 01", "that many zero bytes"},
	{"c7 05 01 00 00000000", "a float64 array has 4 bytes of elements"},
	{strings.Repeat("91", 64) + "90", "nested more than 64 deep"},
	{strings.Repeat("81a0", 65) + "00", "nested more than 64 deep"},
}

func TestMalformedResultsAreRefused(t *testing.T) {
	for _, c := range malformed {
		data := unhex(t, c.hex)
		wantError(t, serializer.Check(data), c.want)
		wantError(t, serializer.Decode(data, new(any)), c.want)
		var text strings.Builder
		wantError(t, serializer.WriteJSON(&text, data), c.want)
		if text.Len() > 0 {
			t.Errorf("%s: WriteJSON wrote %q", c.hex, text.String())
		}
	}
}

func TestCheckWantsEveryByte(t *testing.T) {
	for _, c := range golden {
		data := unhex(t, c.hex)
		must(t, serializer.Check(data))
		for n := range min(len(data), 300) {
			wantError(t, serializer.Check(data[:n]), "ends too early")
		}
	}
}
