package wasmhost

import (
	"bytes"
	"testing"

	"github.com/tetratelabs/wazero"
	"pgregory.net/rapid"
)

// withData returns a module of one page of memory and the given data segments.
func withData(before string, segments []string) []byte {
	return []byte(coreHeader + section(memorySection, list("\x00\x01")) + before +
		section(dataSection, list(segments...)) + section(customSection, sized("after")+"x"))
}

func TestJoiningSegmentsChangesNoMemory(t *testing.T) {
	r := wazero.NewRuntime(t.Context())
	defer r.Close(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		var segments []string
		for range 150 {
			address, data := rapid.IntRange(0, 3000).Draw(t, "address"), rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "data")
			segments = append(segments, "\x00"+push(address)+"\x0b"+sized(string(data)))
		}
		memoryOf := func(code []byte) []byte {
			memory, _ := must(r.Instantiate(t.Context(), code)).Memory().Read(0, pageSize)
			return memory
		}
		code := withData("", segments)
		joined := must(scan(code)).join(code)
		if must(scan(joined)).segments != 1 || !bytes.Equal(memoryOf(joined), memoryOf(code)) {
			t.Fatal("the segments were not joined into the same memory")
		}
	})
}

func TestSegmentsThatMustStayApart(t *testing.T) {
	for name, c := range map[string]struct{ before, last string }{
		"counted":  {section(dataCountSection, number(201)), "\x00" + push(0) + "\x0b"},
		"passive":  {"", "\x01"},
		"negative": {"", "\x00\x41\x7f\x0b"},
		"global":   {"", "\x00\x23\x00\x0b"},
		"distant":  {"", "\x00" + push(1<<30) + "\x0b"},
	} {
		var segments []string
		for address := range 200 {
			segments = append(segments, "\x00"+push(address)+"\x0b"+sized("a"))
		}
		code := withData(c.before, append(segments, c.last+sized("z")))
		if !bytes.Equal(must(scan(code)).join(code), code) {
			t.Errorf("%s segments were joined", name)
		}
	}
}
