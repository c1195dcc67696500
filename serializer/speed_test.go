//go:build !race

// The race detector adds allocations, and makes pools drop their items.

package serializer_test

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/serializer"
)

type gradient[Vector any] struct {
	Rows   int     `msgpack:"rows"`
	Loss   float64 `msgpack:"loss"`
	Values Vector  `msgpack:"values"`
}

type operation struct {
	name   string
	allocs float64
	run    func() error
}

// operations are those of each iteration, on a result with n floats.
func operations(t testing.TB, n int) []operation {
	value := gradient[[]float64]{Rows: 1000, Loss: 0.25, Values: make([]float64, n)}
	for i := range value.Values {
		value.Values[i] = float64(i)
	}
	data := marshal(t, value)
	var (
		dst      bytes.Buffer
		copied   gradient[[]float64]
		borrowed gradient[serializer.View[float64]]
	)
	return []operation{
		{"encode", 0, func() error { dst.Reset(); return serializer.Encode(&dst, &value) }},
		{"check", 0, func() error { return serializer.Check(data) }},
		{"decode", 1, func() error { return serializer.Decode(data, &copied) }},
		{"view", 0, func() error { return serializer.Decode(data, &borrowed) }},
	}
}

func TestAllocations(t *testing.T) {
	for _, op := range operations(t, 1000) {
		if got := testing.AllocsPerRun(100, func() { must(t, op.run()) }); got != op.allocs {
			t.Errorf("%s: got %v allocations, want %v", op.name, got, op.allocs)
		}
	}
}

func TestDecodeMemoryFollowsTheInput(t *testing.T) {
	for _, text := range []string{
		"dd 7fffffff" + strings.Repeat("00", 1<<16),
		strings.Repeat("dc ffff", 60) + strings.Repeat("00", 1<<16),
		"dc ffff" + strings.Repeat("00", 0xffff),
		"de ffff" + strings.Repeat("a0 c0", 0xffff),
	} {
		data := unhex(t, text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_ = serializer.Decode(data, new(any))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 40*uint64(len(data)) {
			t.Errorf("%.20s: %d bytes took %d to decode", text, len(data), used)
		}
	}
}

func BenchmarkSmall(b *testing.B) { benchmark(b, 4) }
func BenchmarkLarge(b *testing.B) { benchmark(b, 1_000_000) }

func benchmark(b *testing.B, n int) {
	for _, op := range operations(b, n) {
		b.Run(op.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := op.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
