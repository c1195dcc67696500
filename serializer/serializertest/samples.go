package serializertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/serializer"
)

// A sample is a valid result.
type sample struct {
	name string
	data []byte
}

func marshal(t *testing.T, name string, v any) sample {
	t.Helper()
	data, err := serializer.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return sample{name, data}
}

// mixed has every kind of value, under keys that are not in order.
func mixed(t *testing.T) sample {
	type result struct{ Z, Y, B, A any }
	return marshal(t, "mixed", result{
		Z: []any{nil, true, false, -7, uint64(math.MaxUint64), 2.0, float32(2), "text", []byte("text")},
		Y: result{[]float64{1, math.NaN()}, []float32{1}, []int64{1}, []int32{1}},
	})
}

func edgeCases(t *testing.T) []sample {
	doubles := []float64{
		0, math.Copysign(0, -1), 1, 0.1, 1e-7, 1e20, 1e21, 1 << 63, math.MaxFloat64, math.SmallestNonzeroFloat64,
		math.Inf(1), math.Inf(-1), math.NaN(), math.Float64frombits(0x7ff8 << 48), math.Float64frombits(0xfff0<<48 | 1),
	}
	singles := []float32{
		0, math.Float32frombits(1 << 31), 1, 0.1, 7.038531e-26, math.MaxFloat32, math.SmallestNonzeroFloat32,
		float32(math.Inf(1)), float32(math.Inf(-1)), math.Float32frombits(0x7fc00000), math.Float32frombits(0xff800001),
	}
	integers := []any{uint64(1 << 63), uint64(math.MaxUint64), int64(math.MaxInt64), int64(math.MinInt64)}
	for n := int64(1); n < 1<<62; n *= 2 {
		integers = append(integers, n-1, n, -n, -n-1)
	}
	var deep any = []float64{1}
	for range serializer.MaxDepth {
		deep = []any{deep}
	}
	return []sample{
		mixed(t),
		marshal(t, "nil", nil),
		marshal(t, "integers", integers),
		marshal(t, "floats", []any{boxed(doubles), boxed(singles)}),
		marshal(t, "typed arrays", []any{doubles, singles, []int64{math.MinInt64, math.MaxInt64}, []int32{math.MinInt32, math.MaxInt32}}),
		marshal(t, "empty values", []any{"", []byte{}, []any{}, map[string]any{}, []float64{}, []float32{}, []int64{}, []int32{}}),
		marshal(t, "strings", []string{"NaN", "Infinity", "1", "$", "\x00\t\n\x7f", `"\/<&>\`, `\u0041`, "],:{", "é呱\u2028\ufffd\ufeff😀"}),
		marshal(t, "keys like tags", []map[string]any{{"$bin": "AA=="}, {"$float64s": []int{1}}, {"$": 1, "$$": 2, "": 3}}),
		marshal(t, "deepest nesting", deep),
	}
}

// largeCases need wide length headers, and compress either very well or not at all.
func largeCases(t *testing.T) []sample {
	const n = 1 << 16
	noise := randomBytes(rand.New(rand.NewPCG(3, 4)), 2*n)
	return []sample{
		marshal(t, "noise", noise),
		marshal(t, "zeros", make([]float64, n)),
		marshal(t, "long array", make([]bool, n)),
		marshal(t, "long strings", []string{strings.Repeat("x", 256), strings.Repeat("\x01", n)}),
	}
}

// handWritten are valid results that Encode would never write.
func handWritten() []sample {
	return []sample{
		{"wide integers", []byte("\x92\xd3\x00\x00\x00\x00\x00\x00\x00\x01\xcd\x00\x02")},
		{"wide headers", []byte("\xde\x00\x01\xda\x00\x01k\xdc\x00\x01\xc5\x00\x01b")},
		{"repeated keys", []byte("\x82\xa1k\x01\xa1k\x02")},
		{"signalling NaN", []byte("\xca\x7f\x80\x00\x01")},
		{"short ext headers", []byte("\x93\xd4\x01\x00\xc7\x05\x04\x00\x01\x02\x03\x04\xd7\x02\x03\x00\x00\x00\x00\x00\x80\x3f")},
	}
}

func randomCases(t *testing.T) []sample {
	random := rand.New(rand.NewPCG(5, 6))
	samples := make([]sample, 40)
	for i := range samples {
		values := repeat(8, func() any { return randomValue(random, 3) })
		samples[i] = marshal(t, fmt.Sprint("random result ", i), values)
	}
	return samples
}

func randomValue(r *rand.Rand, depth int) any {
	n := r.IntN(6)
	double := func() float64 { return math.Float64frombits(r.Uint64()) }
	single := func() float32 { return math.Float32frombits(r.Uint32()) }
	long := func() int64 { return int64(r.Uint64()) >> r.IntN(64) }
	text := func() string { return string(repeat(r.IntN(6), func() rune { return r.Int32N(1 << r.IntN(21)) })) }
	if depth == 0 || r.IntN(2) == 0 {
		leaves := []any{
			nil, n%2 == 0, long(), r.Uint64(), double(), single(), text(), randomBytes(r, n),
			repeat(n, double), repeat(n, single), repeat(n, long), repeat(n, r.Int32),
		}
		return leaves[r.IntN(len(leaves))]
	}
	values := repeat(n, func() any { return randomValue(r, depth-1) })
	if r.IntN(2) == 0 {
		return values
	}
	entries := make(map[string]any)
	for _, v := range values {
		entries[text()] = v
	}
	return entries
}

func randomBytes(r *rand.Rand, n int) []byte {
	return repeat(n, func() byte { return byte(r.Uint32()) })
}

func repeat[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

// boxed returns values in a form that encodes as a plain array.
func boxed[T any](values []T) (boxes []any) {
	for _, v := range values {
		boxes = append(boxes, v)
	}
	return boxes
}
