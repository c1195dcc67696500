package wasm_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/serializer"
)

// float16Trip checks that sent arrives as the very bytes of want, and returns its wire form.
func float16Trip(t *testing.T, s serializer.Serializer, sent, want any) []byte {
	t.Helper()
	var wire, got bytes.Buffer
	wanted := rustMarshal(t, want)
	if err := errors.Join(s.Encode(&wire, rustMarshal(t, sent)), s.Decode(&got, wire.Bytes(), len(wanted))); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.Bytes(), wanted) {
		var arrived any
		err := serializer.Decode(got.Bytes(), &arrived)
		t.Errorf("%v arrived as %v (%v), want %v", sent, arrived, err, want)
	}
	return wire.Bytes()
}

func TestFloat16RoundsAsNumpyDoes(t *testing.T) {
	s := rustSerializer(t, "float16")
	table, err := os.ReadFile(rustFixtures + "/halves.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		var x, half float64
		if _, err := fmt.Sscan(line, &x, &half); err != nil {
			t.Fatal(err)
		}
		if math.IsNaN(half) {
			half = math.Float64frombits(0x7ff8 << 48) // Go's own has a payload
		}
		float16Trip(t, s, []float64{x}, []float64{half})
		if float64(float32(x)) == x {
			float16Trip(t, s, []float32{float32(x)}, []float32{float32(half)})
		}
	}
}

func TestFloat16KeepsEverythingElse(t *testing.T) {
	s := rustSerializer(t, "float16")
	result := func(tenth float64) any {
		return map[string]any{
			"a": []float64{tenth}, "b": 0.1, "c": []any{0.1, "é", nil, []float32{float32(tenth)}}, "d": []int64{math.MaxInt64},
			"e": []float64{0.1, 65520}, "f": []float32{0.1, -1e30}, "g": []float64{}, "h": []byte{1}, "i": []int32{4097},
		}
	}
	float16Trip(t, s, result(0.1), result(0.0999755859375))
}

func TestFloat16Wire(t *testing.T) {
	s := rustSerializer(t, "float16")
	ones := slices.Repeat([]float64{1}, 1000)
	wire := float16Trip(t, s, ones, ones)
	if len(wire) > 2*len(ones)+20 {
		t.Errorf("%d floats took %d bytes", len(ones), len(wire))
	}
	for _, limit := range []int{0, len(rustMarshal(t, ones)) - 1} {
		if err := s.Decode(new(bytes.Buffer), wire, limit); !errors.Is(err, serializer.ErrTooLarge) {
			t.Errorf("a limit of %d gave the error %v", limit, err)
		}
	}
	for _, damaged := range [][]byte{wire[:3], wire[:len(wire)-1], append([]byte{9}, wire[1:]...)} {
		if err := s.Decode(new(bytes.Buffer), damaged, math.MaxInt); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%.8x gave the error %v", damaged, err)
		}
	}
}

func TestFloat16InAJob(t *testing.T) {
	var halved rustProbe
	exact, _ := rustRunProbe(t, "")
	testenv.Run(t, rustArgs(t, "probe --workers 2", "-D", "guagua.worker.io.serializer="+rustMake(t, "float16"))...).Decode(t, &halved)
	if slices.Equal(halved.Draws, exact.Draws) {
		t.Errorf("%v were not rounded", exact.Draws)
	}
	rustWantClose(t, "the workers' numbers", halved.Draws, exact.Draws, 0x1p-11)
}
