package model_test

import (
	"flag"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/model"
)

// TestMain fixes the seed of the property tests; -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestAModelIsReadHoweverItWasSaved(t *testing.T) {
	text := fixture(t, "nn.json")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"in a report":    `{"id":"x","state":"succeeded","error":null,"seconds":{"total":1},"result":` + text + "}",
		"with a mark":    "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"as UTF-16":      wide,
		"with a new key": strings.Replace(text, "{", `{"comment": "[null, \"[null]\"]", "owner": null,`, 1),
	} {
		if got, want := parse(t, saved).Model, parse(t, text).Model; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestFeaturesStandForMissingColumns(t *testing.T) {
	p := parse(t, `{"format":"guagua-model","version":1,"algorithm":"linear","features":["a","b"],"intercept":1,"weights":[2,3]}`)
	if got, err := p.Predict(model.Row{"a": 10, "b": 100}); got.Value != 321.0 {
		t.Errorf("got %v (%v)", got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ model, pattern, with, want string }{
		{"linear", `(?s).*`, "", "line 1 is not JSON"},
		{"linear", `(?s).*`, "a,b\n1,2\n", "line 1 is not JSON"},
		{"linear", `(?s).*`, "[1]", "not a trained model"},
		{"linear", `(?s).*`, `{"state":"succeeded","result":{"sum":15}}`, "not a trained model"},
		{"linear", `(?s).*`, `{"state":"failed","result":null}`, `a job whose state is "failed"`},
		{"linear", `(?s)"rows".*`, "", "line 11 is not JSON"},
		{"linear", `red`, "r\xe9d", "not UTF-8"},
		{"linear", `"version": 1`, `"rows": {}, "version": 2`, "version 2, and this release reads up to version 1; upgrade"},
		{"linear", `"version": 1`, `"version": "1"`, "version must be written in digits"},
		{"linear", `"linear"`, `"forest"`, `its algorithm is "forest"`},
		{"linear", `"label"`, `"classes": [1, 2], "label"`, "cannot have classes"},
		{"linear", `"intercept"`, `"bias"`, "intercept is not a finite number"},
		{"linear", `"weights"`, `"w"`, "weights is missing"},
		{"linear", `-3.25`, `"NaN"`, "weights[1] is not a finite number"},
		{"linear", `-3.25`, `1e999`, "line 9: weights"},
		{"linear", `-3.25, `, "", "its columns make 5 features, but its numbers are for 4"},
		{"linear", `"colour=blue", `, "", "it names 4 features"},
		{"linear", `"green", "red"`, `"red", "red"`, `columns[2].categories has "red" twice`},
		{"linear", `"name": "size",`, "", "columns[1] has no name"},
		{"linear", `0.75`, "null", "line 6 has null"},
		{"logistic", `"no", `, "", "at least two classes"},
		{"logistic", `"no"`, "0", "all text or all numbers"},
		{"logistic", `"no"`, `"yes"`, `classes has "yes" twice`},
		{"logistic", `"no"`, `"no", "maybe"`, "intercept is missing"},
		{"logistic-many", `0.3, `, "", "weights[1] has length 4, and should have 5"},
		{"logistic-many", `\[0, 0.3.*?\], `, "", "weights has length 2, and should have 3"},
		{"kmeans", `"centroids"`, `"centres"`, "centroids is missing"},
		{"kmeans", `0.8`, "null", "line 7 has null"},
		{"kmeans", `0.8`, `"Infinity"`, "has a JSON string where a finite number belongs"},
		{"nn", `"network"`, `"net"`, "network is missing"},
		{"nn", `relu`, "gelu", `network.activation is "gelu"`},
		{"nn", `0.08, `, "", "network.scale has length 4"},
		{"nn", `"layers"`, `"levels"`, "network.layers is missing"},
		{"nn", `"eel"`, `"eel", "fox"`, "network.layers[1].biases has length 3, and should have 4"},
		{"nn", `"weights": \[\[.*?\], `, `"weights": [`, "network.layers[0].weights has length 4, and should have 5"},
		{"nn", `"biases": \[.*?, `, `"biases": [`, "network.layers[0].weights[0] has length 4, and should have 3"},
		{"nn", `"biases": \[.*?,`, `"biases": [1e39,`, "where a finite number belongs"},
	} {
		text := regexp.MustCompile(c.pattern).ReplaceAllLiteralString(fixture(t, c.model+".json"), c.with)
		if _, err := model.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q for %s: got %v, want %s", c.model, c.with, c.pattern, err, c.want)
		}
	}
}

func TestADamagedModelIsRefusedOrUsable(t *testing.T) {
	value := regexp.MustCompile(`"[^"]*"|-?[0-9.]+(, )?|\[[^\[\]]*\](, )?`)
	rapid.Check(t, func(r *rapid.T) {
		text := fixture(t, rapid.SampledFrom(fixtures).Draw(r, "model")+".json")
		for range rapid.IntRange(1, 3).Draw(r, "changes") {
			from := rapid.IntRange(0, len(text)).Draw(r, "from")
			if at := value.FindStringIndex(text[from:]); at != nil {
				with := rapid.SampledFrom([]string{"", "0", "7, ", "null", `""`, "[]", "[], ", "[[]]", "{}"}).Draw(r, "with")
				text = text[:from+at[0]] + with + text[from+at[1]:]
			}
		}
		if p, err := model.Parse([]byte(text)); err == nil {
			if err := p.Score(input.Block{Rows: 2, Features: make([]float64, 2*p.Width)}, new(model.Scores)); err != nil {
				r.Fatal(err)
			}
		}
	})
}
