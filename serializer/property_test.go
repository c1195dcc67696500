package serializer_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/serializer"
)

type record struct {
	Flag    bool
	Small   int8
	Large   uint64
	Double  float64
	Single  float32
	Text    string
	Bytes   []byte
	Doubles []float64
	Singles [3]float32
	Longs   serializer.View[int64]
	Matrix  [][]int32
	Counts  map[int16]uint
	Groups  map[string]*struct{ Members []int }
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[record]().Draw(t, "value")
		data, err := serializer.Marshal(want)
		must(t, err)
		var got record
		must(t, serializer.Decode(data, &got))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
		if again, err := serializer.Marshal(&got); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("an equal value gave %x, %v; want %x", again, err, data)
		}
		must(t, serializer.Walk(data, func(token serializer.Token) {
			if _, size := token.Kind.Elem(); size > 0 && token.Len > 0 && !startsAtMultipleOf8(data, token.Bytes) {
				t.Fatalf("%v is not aligned", token.Kind)
			}
		}))
	})
}

func startsAtMultipleOf8(whole, part []byte) bool {
	return (reflect.ValueOf(part).Pointer()-reflect.ValueOf(whole).Pointer())%8 == 0
}

// FuzzDecode holds that nothing panics, and that all readers agree on what is valid.
func FuzzDecode(f *testing.F) {
	for _, c := range golden {
		if len(c.hex) < 200 {
			f.Add(unhex(f, c.hex))
		}
	}
	for _, c := range malformed {
		f.Add(unhex(f, c.hex))
	}
	f.Add(marshal(f, rapid.Make[record]().Example(1)))

	f.Fuzz(func(t *testing.T, data []byte) {
		valid := serializer.Check(data) == nil
		if serializer.Decode(data, new(record)) == nil && !valid {
			t.Fatal("Decode took what Check refused")
		}
		var value any
		if err := serializer.Decode(data, &value); (err == nil) != valid {
			t.Fatalf("valid is %t, but Decode gave %v", valid, err)
		}
		must(t, serializer.Check(marshal(t, value)))
		var text bytes.Buffer
		if err := serializer.WriteJSON(&text, data); (err == nil) != valid || json.Valid(text.Bytes()) != valid {
			t.Fatalf("valid is %t, but WriteJSON gave %q, %v", valid, text.Bytes(), err)
		}
	})
}
