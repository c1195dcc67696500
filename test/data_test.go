package test_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/guagua-go/guagua/internal/testenv"
)

var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	".bz2": func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
}

// compress makes one member of each text.
func compress(t *testing.T, extension string, texts ...string) string {
	var out bytes.Buffer
	for _, text := range texts {
		w, err := compressors[extension](&out)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(w, text); cmp.Or(err, w.Close()) != nil {
			t.Fatal("cannot compress")
		}
	}
	return out.String()
}

func folderOf(t *testing.T, extension string, contents ...string) string {
	folder := t.TempDir()
	for i, content := range contents {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%04d%s", i, extension)), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestTheSumInEveryForm(t *testing.T) {
	parts := make([]string, 2000)
	for i := range 100_000 {
		parts[i/50] += fmt.Sprintln(i + 1)
	}
	all := strings.Join(parts, "")
	check := func(workers int, args ...string) {
		t.Helper()
		r := testenv.Run(t, append([]string{"sum"}, args...)...)
		if !bytes.Contains(r.Result, []byte("5000050000")) || workers > 0 && r.Workers != workers {
			t.Errorf("%q gives %s with %d workers", args, r.Result, r.Workers)
		}
	}
	const size = "-Dguagua.split.maxCombinedSplitSize="
	plain, many := folderOf(t, "", "", all, ""), folderOf(t, ".txt", parts...)
	check(6, "-i", plain, size+"100000")
	check(1, "-i", plain, size+"1000000")
	check(59, "-i", plain, size+"10000", "--on", "inprocess")
	check(3, "-i", plain, size+"1", "--workers", "3")
	check(3, "-i", many, size+"200000")
	check(0, "-i", many+"/{0,1}*.txt")
	check(0, "-i", many+"/0*,"+many+"/1*")
	check(4, "-i", folderOf(t, "", all[:2], all[2:]), size+"200000", "-Dguagua.split.combinable=false")
	for extension := range compressors {
		halves := compress(t, extension, all[:1001], all[1001:])
		check(0, "-i", folderOf(t, extension, "", halves, compress(t, extension, "")), size+"100000")
		for _, length := range []int{6, 40, len(halves) / 2, len(halves) - 1} {
			r := testenv.Try(t, "sum", "-i", folderOf(t, extension, halves[:length]))
			if r.Exit != 1 || !strings.Contains(r.Error, "0000"+extension) {
				t.Errorf("%d bytes of %s exit with %d: %s", length, extension, r.Exit, r.Error)
			}
		}
	}
}

func generatedTable() string {
	random := rand.New(rand.NewPCG(1, 2))
	table := "mass,age,colour,kind\n"
	for range 400 {
		mass, colour := random.NormFloat64(), random.IntN(3)
		kind := []string{"no", "yes"}[max(0, cmp.Compare(mass+float64(colour), 1+random.NormFloat64()))]
		table += fmt.Sprintf("%.4f,%s,%s,%s\n", mass, []string{"", "20", "35.5", "61"}[random.IntN(4)], []string{"red", "green", "blue"}[colour], kind)
	}
	return table
}

// savedForms returns folders that hold a table with a header and its label last, as people save it.
func savedForms(t *testing.T, table string) map[string]string {
	replace := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	lines := slices.Collect(strings.Lines(table))
	header, top, bottom := lines[0], strings.Join(lines[1:100], ""), strings.Join(lines[100:], "")
	var reversed string
	for line := range strings.Lines(strings.ToUpper(header) + bottom) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		slices.Reverse(cells)
		reversed += strings.Join(cells, ",") + "\n"
	}
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(replace(table, ",", "\t"))
	one := func(text string) string { return folderOf(t, ".csv", text) }
	forms := map[string]string{
		"semicolons and decimal commas": one(replace(table, ",", ";", ".", ",")),
		"bars":                          one(replace(table, ",", "|")),
		"spaces":                        one(replace(replace(table, ",,", ",NA,", " ", "_"), ",", "  ")),
		"quotes":                        one(strings.TrimSuffix(`"`+replace(table, ",", `","`, "\n", "\"\n\""), `"`)),
		"line ends in quotes":           one(strings.TrimSuffix(`"`+replace(table, ",", "\n\",\"", "\n", "\"\n\""), `"`)),
		"Windows":                       one("\ufeff" + replace(table, "\n", "\r\n")),
		"carriage returns":              one(replace(table, "\n", "\r")),
		"UTF-16":                        one(utf16),
		"a title and empty rows":        one("Results of the study\n\n" + replace(table, "\n", "\n,,,\n")),
		"no headers":                    folderOf(t, ".csv", top, "", bottom),
		"another order and case":        folderOf(t, ".csv", header+top, reversed),
	}
	for extension := range compressors {
		forms[extension] = folderOf(t, ".csv"+extension, compress(t, extension, header+top), compress(t, extension, header, bottom))
	}
	return forms
}

func TestTheSameModelFromEveryForm(t *testing.T) {
	check := func(t *testing.T, table string) {
		fit := func(args ...string) []float64 {
			var model struct {
				Weights         []float64
				Intercept, Rows float64
			}
			testenv.Run(t, append([]string{"logistic", "-Dlogistic.l2=0.01", "--workers", "3", "-i"}, args...)...).Decode(t, &model)
			return append(model.Weights, model.Intercept, model.Rows)
		}
		clean := folderOf(t, ".csv", table)
		want := fit(clean)
		for name, folder := range savedForms(t, table) {
			// Another cut adds up the rows in another order.
			if got := fit(folder); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Abs(b) }) {
				t.Errorf("%s: got %v; want %v", name, got, want)
			}
		}
		if got := fit(clean, "-Dguagua.data.memory=1KiB"); !slices.Equal(got, want) {
			t.Errorf("from disk: got %v; want %v", got, want)
		}
	}
	t.Run("generated", func(t *testing.T) { check(t, generatedTable()) })
	t.Run("wdbc", func(t *testing.T) {
		table, err := os.ReadFile(testenv.Data(t, "public/wdbc.csv"))
		if err != nil {
			t.Fatal(err)
		}
		check(t, string(table))
	})
}

func TestJavasRaggedExampleIsRefused(t *testing.T) {
	r := testenv.Try(t, "nn", "-i", testenv.Data(t, "guagua/nn"), "--label", "1")
	if r.Exit != 1 || !strings.Contains(r.Error, "a.txt line 13 ") {
		t.Errorf("exit status %d: %s", r.Exit, r.Error)
	}
}

func TestAGuestStreamsMoreRowsThanItsMemoryHolds(t *testing.T) {
	module := testenv.Make(t, "../examples/wasm/logistic-go")
	random := rand.New(rand.NewPCG(1, 2))
	var table strings.Builder
	for range 100_000 { // 40 MB of floats
		for range 50 {
			table.WriteString([]string{"0,", "1,", "7,"}[random.IntN(3)])
		}
		fmt.Fprintln(&table, random.IntN(2))
	}
	args := []string{module, "-i", testenv.File(t, "a.csv", table.String()), "--workers", "1", "-c", "3"}
	want := testenv.Run(t, args...).Result
	for _, memory := range []string{"0", "10MiB"} {
		if got := testenv.Run(t, append(args, "-Dguagua.wasm.memory=32MiB", "-Dguagua.data.memory="+memory)...).Result; !bytes.Equal(got, want) {
			t.Errorf("with a budget of %s: got %s; want %s", memory, got, want)
		}
	}
}
