package serializer_test

import (
	"encoding/hex"
	"flag"
	"log"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/serializer"
)

// TestMain fixes the seed of the property tests; -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	must(t, err)
	return data
}

func marshal(t testing.TB, v any) []byte {
	t.Helper()
	data, err := serializer.Marshal(v)
	must(t, err)
	return data
}

func must(t interface {
	Helper()
	Fatal(...any)
}, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// nested returns a typed array inside depth plain ones.
func nested(depth int) any {
	if depth == 0 {
		return []int32{}
	}
	return []any{nested(depth - 1)}
}
