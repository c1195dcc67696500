package serializer_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/serializer"
)

func toJSON(v any) (string, error) {
	data, err := serializer.Marshal(v)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = serializer.WriteJSON(&text, data)
	return text.String(), err
}

func TestWriteJSON(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{struct{ Z, A any }{[]any{}, object{}}, `{"Z":[],"A":{}}`},
		{[]any{uint64(math.MaxUint64), int64(math.MinInt64)}, `[18446744073709551615,-9223372036854775808]`},
		{[]float64{math.NaN(), math.Inf(1), math.Inf(-1)}, `["NaN","Infinity","-Infinity"]`},
		{[]float64{2, math.Copysign(0, -1), 1e-6, 1e-7, 1e-10, 1e21}, `[2,-0,0.000001,1e-7,1e-10,1e+21]`},
		{[]float32{0.1, 1e-6, 1e21}, `[0.1,0.000001,1e+21]`},
		{object{"<a>": "&\n", "b": []byte{1, 2, 3, 4}}, `{"<a>":"&\n","b":"AQIDBA=="}`},
	} {
		if got, err := toJSON(c.value); err != nil || got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestWriteJSONMatchesTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Make[record]().Draw(t, "value")
		var want strings.Builder
		enc := json.NewEncoder(&want)
		enc.SetEscapeHTML(false)
		must(t, enc.Encode(value))
		if got, err := toJSON(value); err != nil || got+"\n" != want.String() {
			t.Fatalf("got %s, %v; want %s", got, err, want.String())
		}
	})
}
