// Package serializertest checks that a serializer keeps its contract.
package serializertest

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/guagua-go/guagua/serializer"
)

// Run tests a lossless serializer: that it returns every result exactly, keeps
// to the limit, survives damaged input, and can be reused throughout.
func Run(t *testing.T, s serializer.Serializer) {
	t.Run("same bytes", func(t *testing.T) { testSameBytes(t, s) })
	t.Run("same values", func(t *testing.T) { testSameValues(t, s) })
	t.Run("any order", func(t *testing.T) { testAnyOrder(t, s) })
	t.Run("limit", func(t *testing.T) { testLimit(t, s) })
	t.Run("damage", func(t *testing.T) { testDamage(t, s) })
}

// testSameBytes uses results as [serializer.Encode] writes them.
func testSameBytes(t *testing.T, s serializer.Serializer) {
	for _, sample := range slices.Concat(edgeCases(t), largeCases(t), randomCases(t)) {
		checkDecode(t, s, encode(t, s, sample), sample, len(sample.data))
	}
}

// testSameValues uses results that may come back in other bytes.
func testSameValues(t *testing.T, s serializer.Serializer) {
	for _, sample := range handWritten() {
		got, err := decode(t, s, encode(t, s, sample), math.MaxInt)
		if err != nil {
			t.Fatalf("%s: Decode: %v", sample.name, err)
		}
		if got, want := tokens(t, got), tokens(t, sample.data); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got the tokens %v, want %v", sample.name, got, want)
		}
	}
}

// testAnyOrder shows that no wire form depends on those before it.
func testAnyOrder(t *testing.T, s serializer.Serializer) {
	samples := edgeCases(t)
	var wires [][]byte
	for _, sample := range samples {
		wires = append(wires, encode(t, s, sample))
	}
	for i, sample := range slices.Backward(samples) {
		checkDecode(t, s, wires[i], sample, math.MaxInt)
	}
}

func testLimit(t *testing.T, s serializer.Serializer) {
	for _, sample := range slices.Concat(edgeCases(t), largeCases(t)) {
		wire := encode(t, s, sample)
		for _, limit := range []int{0, len(sample.data) / 100, len(sample.data) - 1} {
			if _, err := decode(t, s, wire, limit); !errors.Is(err, serializer.ErrTooLarge) {
				t.Fatalf("%s: %d bytes with a limit of %d: got %v, want ErrTooLarge", sample.name, len(sample.data), limit, err)
			}
		}
		checkDecode(t, s, wire, sample, len(sample.data))
	}
}

// testDamage accepts any outcome within the limit, as a serializer need not be
// able to tell that its input is damaged.
func testDamage(t *testing.T, s serializer.Serializer) {
	const limit = 1 << 16
	random := rand.New(rand.NewPCG(1, 2))
	sample := mixed(t)
	wire := encode(t, s, sample)
	for i := range 64 {
		changed := bytes.Clone(wire)
		changed[random.IntN(len(changed))] ^= byte(1 + random.IntN(255))
		for _, damaged := range [][]byte{changed, wire[:len(wire)*i/64], randomBytes(random, i)} {
			_, _ = decode(t, s, damaged, limit)
		}
		checkDecode(t, s, wire, sample, limit)
	}
}

func encode(t *testing.T, s serializer.Serializer, sample sample) []byte {
	t.Helper()
	wire, err := call(t, s.Encode, sample.data)
	if err != nil {
		t.Fatalf("%s: Encode: %v", sample.name, err)
	}
	return wire
}

func decode(t *testing.T, s serializer.Serializer, wire []byte, limit int) ([]byte, error) {
	t.Helper()
	got, err := call(t, func(dst *bytes.Buffer, src []byte) error { return s.Decode(dst, src, limit) }, wire)
	if len(got) > limit {
		t.Fatalf("Decode wrote %d bytes with a limit of %d", len(got), limit)
	}
	return got, err
}

func checkDecode(t *testing.T, s serializer.Serializer, wire []byte, want sample, limit int) {
	t.Helper()
	got, err := decode(t, s, wire, limit)
	if err != nil {
		t.Fatalf("%s: Decode with a limit of %d: %v", want.name, limit, err)
	}
	if !bytes.Equal(got, want.data) {
		t.Fatalf("%s: got %d bytes, %.64x, want %d bytes, %.64x", want.name, len(got), got, len(want.data), want.data)
	}
}

// call lends method a copy of src, and then wipes it as a reused buffer would be.
func call(t *testing.T, method func(*bytes.Buffer, []byte) error, src []byte) ([]byte, error) {
	t.Helper()
	var dst bytes.Buffer
	lent := bytes.Clone(src)
	err := method(&dst, lent)
	if !bytes.Equal(lent, src) {
		t.Fatal("the serializer changed its input")
	}
	clear(lent)
	return dst.Bytes(), err
}

func tokens(t *testing.T, data []byte) (all []serializer.Token) {
	t.Helper()
	if err := serializer.Walk(data, func(token serializer.Token) { all = append(all, token) }); err != nil {
		t.Fatal(err)
	}
	return all
}
