package serializer_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/guagua-go/guagua/serializer"
)

type object = map[string]any

// decodeLike decodes the encoded value into the type of model.
func decodeLike(t *testing.T, value, model any) (any, error) {
	target := reflect.New(reflect.TypeOf(model))
	err := serializer.Decode(marshal(t, value), target.Interface())
	return target.Elem().Interface(), err
}

func TestDecodeConverts(t *testing.T) {
	for _, c := range []struct{ value, want any }{
		{3.0, int8(3)},
		{float32(-3), -3},
		{float64(1 << 63), uint64(1 << 63)},
		{-float64(1 << 63), int64(math.MinInt64)},
		{1<<53 + 1, float64(1 << 53)},
		{uint64(math.MaxUint64), float64(1 << 64)},
		{0.1, float32(0.1)},
		{math.Inf(-1), float32(math.Inf(-1))},
		{1000, time.Microsecond},
		{7, new(new(7))},
		{nil, (*int)(nil)},
		{[]any{1, nil, 2.5}, []float64{1, 0, 2.5}},
		{[]int{1, 2}, []byte{1, 2}},
		{[]int32{-1, 2}, []int{-1, 2}},
		{[]float32{0.5}, serializer.View[float64]{0.5}},
		{[]float64{1, 2}, [2]celsius{1, 2}},
		{[]float64{1, 2}, []celsius{1, 2}},
		{[]float64{1, 2}, [2]uint8{1, 2}},
		{[]int64{1}, []any{int64(1)}},
		{[]byte{1, 2}, [2]byte{1, 2}},
		{object{"-1": "a"}, map[int8]string{-1: "a"}},
		{object{}, tagged{}},
		{object{"b": 1}, tagged{B: 1}},
		{object{"b": nil, "H": 2, "S": 3, "extra": 4}, tagged{hidden: hidden{2}, Shared: &Shared{3}}},
		{object{"a": object{"H": 1}, "b": object{}}, map[string]hidden{"a": {1}, "b": {}}},
		{object{"a": nested(5), "b": 1, "H": 2, "S": 3, "private": 4}, tagged{B: 1, hidden: hidden{2}, Shared: &Shared{3}}},
		{
			[]any{uint8(1), uint64(1 << 63), float32(1), "s", []byte{1}, []int{}, Shared{1}, []float32{1}, []int32{1}},
			[]any{int64(1), uint64(1 << 63), 1.0, "s", []byte{1}, []any{}, object{"S": int64(1)}, []float32{1}, []int32{1}},
		},
	} {
		if got, err := decodeLike(t, c.value, c.want); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v: got %#v, %v; want %#v", c.value, got, err, c.want)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	type endless *endless
	manyKeys := make(map[int]int)
	for i := range 20 {
		manyKeys[i] = i
	}
	for _, c := range []struct {
		value, zero any
		want        string
	}{
		{1.5, 0, "found 1.5, which int cannot hold"},
		{math.NaN(), 0, `found "NaN", which int cannot hold`},
		{128, int8(0), "found 128, which int8 cannot hold"},
		{256, uint8(0), "uint8 cannot hold"},
		{-1, uint64(0), "uint64 cannot hold"},
		{uint64(1 << 63), int64(0), "int64 cannot hold"},
		{float64(1 << 63), int64(0), "int64 cannot hold"},
		{float64(1 << 64), uint64(0), "uint64 cannot hold"},
		{-1e19, int64(0), "int64 cannot hold"},
		{1e300, float32(0), "float32 cannot hold"},
		{"1", 0, "found a string, want int"},
		{1, false, "found an integer, want bool"},
		{[]byte{1}, "", "found bytes, want string"},
		{[]byte{1}, []int(nil), "found bytes, want []int"},
		{[]float64{1}, 0.0, "found a float64 array, want float64"},
		{[]float64{1}, [2]float64{}, "found a float64 array of length 1, want [2]float64"},
		{[]any{1}, []error(nil), "at [0]: found an integer, want error"},
		{[]any{object{"b": 1, "A": []float64{1, 2.5}}}, []tagged(nil), "at [0].A[1]: found 2.5, which int cannot hold"},
		{object{"x\n": true}, map[string]int(nil), `at "x\n": found a boolean, want int`},
		{object{"300": 1}, map[uint8]int(nil), "found the key 300, want uint8"},
		{object{"1": 1}, map[bool]int(nil), "map keys must be strings or integers"},
		{object{"B": 1, "sum": 2}, tagged{}, "found the keys [B, sum], but serializer_test.tagged has the keys [b, A, H, S]"},
		{object{"bb": 1, "H": 2, "S": 3}, tagged{}, "found the keys [bb], which serializer_test.tagged lacks, and not the keys [b], which it requires"},
		{[]any{object{"b": 1, "h": 2, "s": 3}}, []tagged(nil), "at [0]: found the keys [h, s], which serializer_test.tagged lacks, and not the keys [H, S]"},
		{manyKeys, Shared{}, "and 4 more]"},
		{object{}, time.Time{}, "no exported fields"},
		{1, endless(nil), "contains itself"},
	} {
		got, err := decodeLike(t, c.value, c.zero)
		wantError(t, err, c.want)
		if !reflect.DeepEqual(got, c.zero) {
			t.Errorf("%#v: a failure left %#v behind", c.value, got)
		}
	}
	for _, target := range []any{nil, 0, (*int)(nil)} {
		wantError(t, serializer.Decode([]byte{0}, target), "must be a pointer")
	}
}

func TestDecodeSharesNoMemory(t *testing.T) {
	type result struct {
		Floats  []float64
		Bytes   []byte
		Text    string
		Counts  map[string]int
		Pointer *int
		Any     any
		Missing int `msgpack:",omitempty"`
	}
	old := func() result {
		return result{[]float64{1}, []byte{1}, "old", map[string]int{"old": 1}, new(1), new(1), 1}
	}
	want := result{[]float64{2}, []byte{2}, "new", map[string]int{"new": 2}, new(2), []int64{2}, 0}
	data := marshal(t, want)

	got := old()
	kept := got
	must(t, serializer.Decode(data, &got))
	clear(data)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !reflect.DeepEqual(kept, old()) {
		t.Errorf("the old value changed to %+v", kept)
	}
}

func TestViewBorrowsOnlyAlignedMemory(t *testing.T) {
	encoded := marshal(t, []any{[]float64{1, 2}, nil})
	for shift := range 8 {
		data := append(make([]byte, shift, 64), encoded...)[shift:]
		var got []serializer.View[float64]
		must(t, serializer.Decode(data, &got))
		view := got[0]
		if !slices.Equal(view, []float64{1, 2}) {
			t.Fatalf("shifted by %d: got %v", shift, view)
		}
		if _ = append(view, 3); !slices.Equal(data, encoded) {
			t.Errorf("shifted by %d: appending to the view changed the result", shift)
		}
		clear(data)
		if borrowed := view[0] == 0; borrowed != (shift == 0) {
			t.Errorf("shifted by %d: borrowed is %t", shift, borrowed)
		}
	}
}

func TestDecodeTakesAnyExtHeader(t *testing.T) {
	for _, text := range []string{
		"d7 04 03 000000 feffffff",
		"c7 05 04 00 feffffff",
		"c8 000c 04 07 00000000000000 feffffff",
	} {
		var got []int32
		must(t, serializer.Decode(unhex(t, text), &got))
		if !slices.Equal(got, []int32{-2}) {
			t.Errorf("%s: got %v, want [-2]", text, got)
		}
	}
}
