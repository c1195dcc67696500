package serializer_test

import (
	"bytes"
	stdgzip "compress/gzip"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/builtin/serializer/bzip2"
	"github.com/guagua-go/guagua/builtin/serializer/cbor"
	"github.com/guagua-go/guagua/builtin/serializer/gzip"
	"github.com/guagua-go/guagua/builtin/serializer/json"
	"github.com/guagua-go/guagua/builtin/serializer/msgpack"
	"github.com/guagua-go/guagua/builtin/serializer/zstd"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
	"github.com/guagua-go/guagua/serializer/serializertest"
)

var builtins = map[string]plugins.Plugin{
	"msgpack": msgpack.Plugin, "json": json.Plugin, "cbor": cbor.Plugin,
	"gzip": gzip.Plugin, "zstd": zstd.Plugin, "bzip2": bzip2.Plugin,
}

var compressors = []string{"gzip", "zstd", "bzip2"}

// open builds a chain such as json+gzip.
func open(t testing.TB, names string) serializer.Serializer {
	t.Helper()
	var stages []serializer.Serializer
	for name := range strings.SplitSeq(names, "+") {
		stage, err := builtins[name].Serializer(nil)
		if err != nil {
			t.Fatal(err)
		}
		stages = append(stages, stage)
	}
	return serializer.Chain(stages...)
}

// encode returns v as a result, and in the wire form of s.
func encode(t testing.TB, s serializer.Serializer, v any) (result, wire []byte) {
	t.Helper()
	var dst bytes.Buffer
	result, err := serializer.Marshal(v)
	if err := errors.Join(err, s.Encode(&dst, result)); err != nil {
		t.Fatal(err)
	}
	return result, dst.Bytes()
}

var sample = map[string]any{
	"$key": []any{nil, true, -1, 0.5, float32(2), "é\n", []byte{1}}, "f": []float32{1, 2}, "i": []int64{3},
}

func TestConformance(t *testing.T) {
	for _, names := range []string{"msgpack", "json", "cbor", "gzip", "zstd", "bzip2", "json+gzip", "msgpack+cbor+zstd+gzip"} {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			serializertest.Run(t, open(t, names))
		})
	}
}

func TestWireOfTheWrongLengthIsRefused(t *testing.T) {
	for _, name := range append([]string{"json", "cbor"}, compressors...) {
		s := open(t, name)
		result, wire := encode(t, s, sample)
		wire = append(wire, 1)
		for n := range len(wire) + 1 {
			for _, limit := range []int{len(result), 1 << 20} {
				if err := s.Decode(new(bytes.Buffer), wire[:n], limit); (err == nil) != (n == len(wire)-1) {
					t.Errorf("%s: %d of %d bytes, with a limit of %d: got %v", name, n, len(wire)-1, limit, err)
				}
			}
		}
	}
}

func TestDataFormatsMustComeFirst(t *testing.T) {
	for _, name := range []string{"json", "cbor"} {
		err := open(t, "gzip+"+name).Encode(new(bytes.Buffer), []byte{0xc0})
		if want := "put it first in a chain, as in " + name + "+gzip"; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Each of the formats lets streams be joined, which makes a gigabyte cheaply.
func TestBombsAreCutOff(t *testing.T) {
	for _, name := range compressors {
		s := open(t, name)
		_, wire := encode(t, s, make([]byte, 1<<20))
		bomb := bytes.Repeat(wire, 1<<10)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := s.Decode(new(bytes.Buffer), bomb, 2<<20)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, serializer.ErrTooLarge) || used > 32<<20 {
			t.Errorf("%s: got %v, after allocating %d bytes", name, err, used)
		}
	}
}

func TestCompressorsLeaveNoGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, name := range compressors {
		s := open(t, name)
		_, wire := encode(t, s, make([]byte, 1<<20))
		if err := s.Decode(new(bytes.Buffer), wire, 100); !errors.Is(err, serializer.ErrTooLarge) {
			t.Fatalf("%s: got %v, want a stop in mid-stream", name, err)
		}
		if after := runtime.NumGoroutine(); after > before {
			t.Errorf("%s: goroutines went from %d to %d", name, before, after)
		}
	}
}

// The frames follow RFC 8878, section 3.1.1, and hold one raw block of one byte.
func TestZstdRefusesLargeWindows(t *testing.T) {
	const magic, block = "\x28\xb5\x2f\xfd", "\x09\x00\x00\xc0"
	for _, c := range []struct{ name, header, want string }{
		{"8 MiB", "\x00\x68", ""},
		{"16 MiB", "\x00\x70", "exceed"},
		{"a single segment of 256 MiB", "\xa0\x00\x00\x00\x10", "exceed"},
	} {
		err := open(t, "zstd").Decode(new(bytes.Buffer), []byte(magic+c.header+block), 1<<30)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestTheStandardLibraryReadsGzip(t *testing.T) {
	want, wire := encode(t, open(t, "gzip"), sample)
	r, err := stdgzip.NewReader(bytes.NewReader(wire))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

// FuzzDataFormats holds that whatever decodes is a result that makes the round trip.
func FuzzDataFormats(f *testing.F) {
	const limit = 1 << 16
	formats := []serializer.Serializer{open(f, "json"), open(f, "cbor")}
	for _, s := range formats {
		_, wire := encode(f, s, sample)
		f.Add(wire)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		for _, s := range formats {
			var result, wire, again bytes.Buffer
			if s.Decode(&result, src, limit) != nil {
				continue
			}
			err := errors.Join(s.Encode(&wire, result.Bytes()), s.Decode(&again, wire.Bytes(), limit))
			if err != nil || !bytes.Equal(again.Bytes(), result.Bytes()) {
				t.Fatalf("%x came back as %x, %v", result.Bytes(), again.Bytes(), err)
			}
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	values := make([]float64, 1000)
	for i := range values {
		values[i] = 1 / float64(i+1)
	}
	for _, name := range append([]string{"msgpack", "json", "cbor"}, compressors...) {
		b.Run(name, func(b *testing.B) {
			s := open(b, name)
			result, _ := encode(b, s, map[string]any{"rows": 1000, "values": values})
			var wire, back bytes.Buffer
			b.SetBytes(int64(len(result)))
			b.ReportAllocs()
			for b.Loop() {
				wire.Reset()
				back.Reset()
				if err := errors.Join(s.Encode(&wire, result), s.Decode(&back, wire.Bytes(), len(result))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
