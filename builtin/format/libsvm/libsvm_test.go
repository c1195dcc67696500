package libsvm

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/plugins/input/format"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	m.Run()
}

func TestLines(t *testing.T) {
	for line, want := range map[string]string{
		"+1 1:0.5 7:-2e3":             `"+1" [1 7] [0.5 -2000]`,
		"  -1\t0:1  \t 3:.5 ":         `"-1" [0 3] [1 0.5]`,
		"2 qid:17 4:1 # 5:1 a remark": `"2" [4] [1]`,
		"0 4:1#remark":                `"0" [4] [1]`,
		"spam 9:1 2:3 5:0":            `"spam" [2 5 9] [3 0 1]`,
		"1":                           `"1" [] []`,
		"3:1 100000000:2":             `"" [3 100000000] [1 2]`,
	} {
		var row format.SparseRow
		err := parse([]byte(line), &row)
		if got := fmt.Sprintf("%q %v %v", row.Label, row.Indices, row.Values); got != want || err != nil || row.Label == nil {
			t.Errorf("%q gave %s, %v; want %s", line, got, err, want)
		}
	}
	var row format.SparseRow
	if err := parse([]byte(" # 1 1:1"), &row); err != nil || row.Label != nil {
		t.Errorf("a comment gave %v, %v", row, err)
	}
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		"1 2:1 5:1 2:3":               "the index 2 comes twice",
		"1 2:1 2:1":                   "the index 2 comes twice",
		"1,2 3:1":                     "has a comma",
		"1 0.5 0.7":                   `"0.5" has no index:value pair`,
		"1 -1:2":                      `"-1:2" has no index:value pair`,
		"1 3":                         `"3" has no index:value pair`,
		"1 3:":                        `"3:" has a value that is not a number`,
		"1 3: 4":                      `"3:" has a value that is not a number`,
		"1 3:1,5 4:1":                 `"3:1,5" has a value that is not a number`,
		"1 3:nan":                     "not a number",
		"1 3:1e999":                   "too large",
		"1 2147483648:1":              "too large an index",
		"1 18446744073709551617:1 9:": "too large an index",
	} {
		if err := parse([]byte(line), new(format.SparseRow)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", line, err, want)
		}
	}
}

func TestRecognise(t *testing.T) {
	for head, want := range map[string]bool{
		"+1 1:0.5 2:1\n":            true,
		"# a remark\r1\r0 3:1 4:1e": true,
		"1 3:1\n0 3:x\n":            true,
		"1\n2\n3\n":                 false,
		"1 2 3\n":                   false,
		"12:30 13:45\n":             false,
		"2020-01-01 12:30\n":        false,
		"day time\n1 12:30\n":       false,
		"":                          false,
	} {
		if recognise([]byte(head)) != want {
			t.Errorf("recognise(%q) is not %v", head, want)
		}
	}
}

func TestAnyRowComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pairs := rapid.MapOf(rapid.Int32Range(0, maxIndex), rapid.Float64()).Draw(t, "pairs")
		indices := slices.Sorted(maps.Keys(pairs))
		line := "1"
		for _, index := range rapid.Permutation(indices).Draw(t, "order") {
			line += fmt.Sprint(rapid.SampledFrom([]string{" ", "  ", "\t"}).Draw(t, "gap"), index, ":", pairs[index])
		}
		var row format.SparseRow
		if err := parse([]byte(line), &row); err != nil || !slices.Equal(row.Indices, indices) {
			t.Fatalf("%q gave %v, %v", line, row, err)
		}
		for i, index := range indices {
			if row.Values[i] != pairs[index] {
				t.Fatalf("%q gave %v", line, row)
			}
		}
	})
}

// FuzzParse holds whatever is accepted against the standard library's reading of it.
func FuzzParse(f *testing.F) {
	f.Add("+1 qid:3 1:0.5 17:-2e3 4:1234567.1234567 5:0.12345678901234567890 # remark")
	f.Fuzz(func(t *testing.T, line string) {
		recognise([]byte(line))
		var row format.SparseRow
		if parse([]byte(line), &row) != nil {
			return
		}
		line, _, _ = strings.Cut(line, "#")
		pairs := 0
		for word := range strings.FieldsFuncSeq(strings.TrimSpace(line), func(c rune) bool { return c == ' ' || c == '\t' }) {
			if name, text, isPair := strings.Cut(word, ":"); isPair && name != "qid" {
				index, _ := strconv.Atoi(name)
				value, err := strconv.ParseFloat(text, 64)
				i, found := slices.BinarySearch(row.Indices, int32(index))
				if pairs++; err != nil || !found || row.Values[i] != value || math.IsInf(value, 0) {
					t.Fatalf("%q is not in %v", word, row)
				}
			}
		}
		if pairs != len(row.Indices) {
			t.Fatalf("%d pairs gave %v", pairs, row)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	random, lines, size := rand.New(rand.NewPCG(1, 1)), make([][]byte, 1000), 0
	for i := range lines {
		lines[i] = []byte("+1")
		for j := range 50 {
			lines[i] = fmt.Appendf(lines[i], " %d:%.4f", 1+20000*j+random.IntN(20000), random.NormFloat64())
		}
		size += len(lines[i])
	}
	b.SetBytes(int64(size))
	var row format.SparseRow
	for b.Loop() {
		for _, line := range lines {
			row.Indices, row.Values = row.Indices[:0], row.Values[:0]
			if err := parse(line, &row); err != nil {
				b.Fatal(err)
			}
		}
	}
}
