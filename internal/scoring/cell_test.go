package scoring

import (
	"encoding/csv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextStaysTextAndNumbersStayNumbers(t *testing.T) {
	for cell, want := range map[string]string{
		"": "", "plain": "plain", "é=1": "é=1", "-": "-", "+": "+",
		"-1.5": "-1.5", "+2": "+2", "-.5e-3": "-.5e-3", "-12%": "-12%", "-1,5": `"-1,5"`,
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "-1+1": "'-1+1", "+1-555-0100": "'+1-555-0100", "＝1": "'＝1",
		"-e1": "'-e1", "-1e": "'-1e", "-1e+": "'-1e+", "-1e2+3": "'-1e2+3", "-inf": "'-inf",
		"\t=1": "\"'\t=1\"", `=A("b")`: `"'=A(""b"")"`, "a;=b": `"a;=b"`, "a\nb": "\"a\nb\"", " a": `" a"`,
	} {
		if got := string(appendText(nil, []byte(cell))); got != want {
			t.Errorf("%q became %q, and not %q", cell, got, want)
		}
	}
}

func TestACellReadsBackAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOf(rapid.RuneFrom([]rune("a1 ,;\"'\n\t=-.é"))).Draw(t, "cell")
		records, err := csv.NewReader(strings.NewReader(string(appendText(nil, []byte(cell))) + ",end\n")).ReadAll()
		if err != nil || len(records) != 1 || len(records[0]) != 2 {
			t.Fatalf("%q (%v)", records, err)
		}
		if got := records[0][0]; got != cell && got != "'"+cell || strings.HasPrefix(strings.TrimSpace(got), "=") {
			t.Fatalf("read %q", got)
		}
	})
}
