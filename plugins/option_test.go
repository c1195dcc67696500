package plugins_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

func TestParse(t *testing.T) {
	var (
		count  = plugins.Int("k", 1, "").AtLeast("1").AtMost("9").Spec
		number = plugins.Float("k", 0, "").Spec
		truth  = plugins.Bool("k", false, "").Spec
		choice = plugins.Text("k", "a", "", "a", "b").Spec
		list   = plugins.List("k", "", "").Spec
		period = plugins.Duration("k", "0", "").Spec
		size   = plugins.Size("k", "1", "").AtMost("4GiB").Spec
	)
	for _, test := range []struct {
		spec plugins.Spec
		text string
		want any // nil for an error
	}{
		{count, " 7 ", 7}, {count, "0", nil}, {count, "10", nil}, {count, "1.5", nil}, {count, "", nil},
		{number, "1e-3", 0.001}, {number, "0,5", nil}, {number, "50%", nil}, {number, "NaN", nil}, {number, "inf", nil},
		{truth, "TRUE", true}, {truth, "false", false}, {truth, "maybe", nil},
		{choice, "B", "b"}, {choice, "c", nil},
		{list, ` a , ,b\,c,`, []string{"a", "b,c"}},
		{period, "1500", 1500 * time.Millisecond}, {period, "40 s", 40 * time.Second}, {period, "-1", nil}, {period, "soon", nil},
		{size, "2", 2 << 20}, {size, "1.5 GB", 3 << 29}, {size, "64k", 64 << 10}, {size, "5g", nil}, {size, "1e30", nil}, {size, "2bg", nil},
	} {
		got, err := test.spec.Parse(test.text)
		if (err != nil) != (test.want == nil) || err == nil && !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s %q: got %#v and error %v, want %#v", test.spec.Type, test.text, got, err, test.want)
		}
	}
}

func TestListsKeepTheirItems(t *testing.T) {
	items, key := []string{"a,b", `c\`, `d\,e`, "f"}, plugins.List("k", "", "")
	if got := key.Get(plugins.Settings{"k": plugins.JoinList(items)}); !slices.Equal(got, items) {
		t.Errorf("got %q, want %q", got, items)
	}
}

func interceptor(name string, aliases ...string) plugins.Plugin {
	return plugins.Plugin{Name: name, Aliases: aliases, Interceptor: func(*plugins.Env) (core.Interceptor, error) { return core.Interceptor{}, nil }}
}

func TestRegistryFindsNamesAndAliases(t *testing.T) {
	var r plugins.Registry
	if err := r.Add(interceptor("timer", "java.pkg.MasterTimer")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"timer", "Timer", "java.pkg.MasterTimer", "MasterTimer"} {
		if p, err := r.Find(name); err != nil || p.Name != "timer" {
			t.Errorf("%s: got %q, %v", name, p.Name, err)
		}
	}
	if _, err := r.Find("tmier"); err == nil || !strings.Contains(err.Error(), "did you mean timer?") {
		t.Errorf("got %v", err)
	}
}

func TestRegistryRefusesBadDeclarations(t *testing.T) {
	badDefault, badInput := interceptor("b"), interceptor("c")
	badDefault.Options = []plugins.Option{plugins.Int("b.n", 0, "").AtLeast("1")}
	badInput.Input = input.Need{Form: input.AsLines, Label: input.Class}
	for want, p := range map[string]plugins.Plugin{
		"two plugins are named a": interceptor("other", "pkg.A"),
		"cannot name a plugin":    interceptor("a b"),
		"of no kind":              {Name: "empty"},
		"the default of b.n":      badDefault,
		"only a table":            badInput,
	} {
		if err := new(plugins.Registry).Add(interceptor("a"), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
