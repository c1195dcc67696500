package settings

import (
	"encoding/xml"
	"flag"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

// writers save settings through each format's library.
var writers = map[string]func(map[string]string) ([]byte, error){
	"a.yaml": func(values map[string]string) ([]byte, error) { return yaml.Marshal(values) },
	"nested.yaml": func(values map[string]string) ([]byte, error) {
		names := map[string]string{}
		for key, value := range values {
			names[strings.TrimPrefix(key, "my.")] = value
		}
		return yaml.Marshal(map[string]any{"my": names})
	},
	"a.properties": func(values map[string]string) ([]byte, error) {
		var text strings.Builder
		p := properties.NewProperties()
		p.DisableExpansion = true
		for key, value := range values {
			p.MustSet(key, value)
		}
		_, err := p.Write(&text, properties.UTF8)
		return []byte(text.String()), err
	},
	"a.xml": func(values map[string]string) ([]byte, error) {
		type element struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		}
		var root struct {
			XMLName  xml.Name  `xml:"configuration"`
			Elements []element `xml:"property"`
		}
		for key, value := range values {
			root.Elements = append(root.Elements, element{key, value})
		}
		return xml.MarshalIndent(root, "", "  ")
	},
}

func TestWrittenSettingsReadBackTheSame(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	keys := rapid.StringMatching(`my(\.[a-zA-Z0-9_é:-]{1,6}){1,3}`)
	texts := rapid.OneOf(
		rapid.StringMatching(`[ -~\\\t\né世😀]{0,30}`),
		rapid.SampledFrom([]string{"null", "~", "no", "010", "1e3", "${my.a}", `a\`, "<<"}),
	)
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(keys, rapid.Map(texts, strings.TrimSpace)).Draw(t, "settings")
		for name, write := range writers {
			data, err := write(want)
			if err == nil {
				err = os.WriteFile(name, data, 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			var s Set
			if err := s.LoadFile(name); err != nil {
				t.Fatalf("%v in:\n%s", err, data)
			}
			if got, _, err := s.Resolve(nil); err != nil || !maps.Equal(got, want) {
				t.Fatalf("%s: got %q, %v from:\n%s", name, got, err, data)
			}
		}
	})
}
