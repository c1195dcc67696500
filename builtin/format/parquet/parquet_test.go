package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	spec "github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/plugins/input/format"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	m.Run()
}

var styles = []string{"default", "spark", "plain", "pages", "delta", "split"}

// fixture returns a file that testdata's write.py or Write.java made.
func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func openBytes(data []byte) (format.Table, error) {
	return open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func mustOpen(t testing.TB, name string) format.Table {
	t.Helper()
	table, err := openBytes(fixture(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// readColumn reads up to step rows at a time, and shows a missing text as NaN.
func readColumn(table format.Table, column, step int, asNumbers bool) (cells []string, err error) {
	for i, group := range table.Groups() {
		r, err := table.Read(i, column)
		for left := int(min(group.Rows, 1e4)); left > 0 && err == nil; left -= step {
			if asNumbers {
				numbers := make([]float64, min(step, left))
				err = r.Numbers(numbers)
				for _, number := range numbers {
					cells = append(cells, fmt.Sprint(number))
				}
				continue
			}
			codes := make([]int32, min(step, left))
			texts, err := r.Texts(codes)
			if err != nil {
				return nil, err
			}
			for _, code := range codes {
				text := texts[code]
				if text == nil {
					text = []byte("NaN")
				}
				cells = append(cells, string(text))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// readAll returns the first error in reading every column in every way.
func readAll(data []byte) error {
	table, err := openBytes(data)
	if err != nil {
		return err
	}
	for i, column := range table.Columns() {
		if _, err := readColumn(table, i, 100, false); err != nil {
			return err
		} else if _, err := readColumn(table, i, 100, column.Numeric); err != nil {
			return err
		}
	}
	return nil
}

func show[T any](values []*T) (cells []string) {
	for _, value := range values {
		if value == nil {
			cells = append(cells, "NaN")
		} else {
			cells = append(cells, fmt.Sprint(*value))
		}
	}
	return cells
}

func TestPyarrowsFiles(t *testing.T) {
	var want []struct {
		Name    string
		Texts   []*string
		Numbers []*float64
	}
	if err := json.Unmarshal(fixture(t, "types.json"), &want); err != nil {
		t.Fatal(err)
	}
	texts := []string{"boolean", "rare", "string", "category", "uuid"}
	for _, style := range styles {
		table := mustOpen(t, "types-"+style+".parquet")
		for i, column := range want {
			numeric := !slices.Contains(texts, column.Name)
			if got := table.Columns()[i]; got != (format.Column{Name: column.Name, Numeric: numeric}) {
				t.Fatalf("%s: column %s is %v", style, column.Name, got)
			}
			for _, step := range []int{1, 7, 64, 1000} {
				if got, err := readColumn(table, i, step, false); !slices.Equal(got, show(column.Texts)) {
					t.Fatalf("%s: the texts of %s, %d at a time, are\n%q, %v; want\n%q", style, column.Name, step, got, err, show(column.Texts))
				}
				if got, err := readColumn(table, i, step, true); numeric && !slices.Equal(got, show(column.Numbers)) {
					t.Fatalf("%s: the numbers of %s, %d at a time, are\n%v, %v; want\n%v", style, column.Name, step, got, err, show(column.Numbers))
				}
			}
		}
	}
}

func TestParquetJavasFiles(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(fixture(t, "table.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"table-java-1.parquet", "table-java-2.parquet"} {
		for i, column := range rows[0] {
			var want []string
			for _, row := range rows[1:] {
				want = append(want, cmp.Or(strings.TrimSuffix(row[i], ".0"), "NaN"))
			}
			if got, err := readColumn(mustOpen(t, name), i, 33, false); !slices.Equal(got, want) {
				t.Errorf("%s: %s is %q, %v; want %q", name, column, got, err, want)
			}
		}
	}
}

func TestNestedColumnsAndRowNumbersAreRefusedAlone(t *testing.T) {
	table := mustOpen(t, "nested.parquet")
	for i, want := range []string{"a list, map or struct", "[1.5 NaN 3.5]", "--ignore", "[1970-01-01T00:00:00Z ", "[no yes no]", "row index of pandas"} {
		if got := fmt.Sprint(readColumn(table, i, 3, false)); !strings.Contains(got, want) {
			t.Errorf("column %d gave %s, want %s", i+1, got, want)
		}
	}
}

func TestEmptyFilesAndLongHeaders(t *testing.T) {
	for name, want := range map[string][]string{"empty.parquet": nil, "long.parquet": {strings.Repeat("a", 4000), strings.Repeat("b", 4000)}} {
		if got, err := readColumn(mustOpen(t, name), 0, 9, false); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %.9q, %v", name, got, err)
		}
	}
}

type meter struct {
	io.ReaderAt
	left int
}

var errSpent = errors.New("too much was read")

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	if m.left -= len(p); m.left < 0 {
		return 0, errSpent
	}
	return m.ReaderAt.ReadAt(p, at)
}

func TestOnlyTheWantedColumnIsRead(t *testing.T) {
	data := fixture(t, "types-plain.parquet")
	file := &meter{bytes.NewReader(data), len(data)}
	table, err := open(io.NewSectionReader(file, 0, int64(len(data))))
	if err != nil {
		t.Fatal(err)
	}
	file.left = 150*4 + 50 // the first column's values and their header
	if _, err := readColumn(table, 0, 50, true); err != nil {
		t.Error(err)
	}
	if _, err := readColumn(table, 1, 50, true); !errors.Is(err, errSpent) || strings.Contains(err.Error(), "damaged") {
		t.Errorf("a failing store gave %v", err)
	}
}

func withFooter(footer string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic+footer), uint32(len(footer))), magic...)
}

func TestDamage(t *testing.T) {
	good := fixture(t, "types-plain.parquet")
	flipped := slices.Clone(good)
	flipped[100]++
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "cut short"},
		{good[:len(good)-1], "cut short"},
		{[]byte("PAR1\xff\xff\xff\x7fPAR1"), "cut short"},
		{[]byte("PARE\x00\x00\x00\x00PARE"), "encrypted"},
		{good[len(good)/2:], "lies outside the file"},
		{flipped, `the page at byte 4, in row group 1, is damaged (its checksum is wrong)`},
		{withFooter("\x29\xfc\xff\xff\xff\xff\x07"), "the footer is damaged"}, // a list of two billion
		{withFooter(strings.Repeat("\x1c", 1e6)), "nested too deeply"},
	} {
		if err := readAll(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestRecognise(t *testing.T) {
	if !recognise(fixture(t, "empty.parquet")) || !recognise(fixture(t, "types-default.parquet")[:1024]) || recognise([]byte("PAR1,PAR2\n1,2\n")) {
		t.Error("Parquet is not told from text")
	}
}

func TestHybridRunsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(0, 31).Draw(t, "width")
		value := rapid.Int32Range(0, int32(1<<width-1))
		var data []byte
		var want []int32
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			count := rapid.IntRange(1, 40).Draw(t, "count")
			if rapid.Bool().Draw(t, "repeated") {
				v := value.Draw(t, "value")
				data = binary.AppendUvarint(data, uint64(2*count))
				data = binary.LittleEndian.AppendUint32(data, uint32(v))[:len(data)+(width+7)/8]
				want = append(want, slices.Repeat([]int32{v}, count)...)
				continue
			}
			values, packed := rapid.SliceOfN(value, 8*count, 8*count).Draw(t, "values"), make([]byte, count*width)
			for bit := range 8 * len(packed) {
				packed[bit/8] |= byte(values[bit/width] >> (bit % width) & 1 << (bit % 8))
			}
			data, want = append(binary.AppendUvarint(data, uint64(2*count+1)), packed...), append(want, values...)
		}
		h := hybrid{data: data, width: width}
		for len(want) > 0 {
			count := rapid.IntRange(0, len(want)).Draw(t, "step")
			if got, err := h.next(count); err != nil || !slices.Equal(got, want[:count]) {
				t.Fatalf("got %v, %v; want %v", got, err, want[:count])
			}
			want = want[count:]
		}
		if _, err := h.next(1); err == nil {
			t.Fatal("there was a value after the last")
		}
	})
}

// FuzzFile passes if nothing panics, hangs or runs out of memory.
func FuzzFile(f *testing.F) {
	for _, name := range []string{"nested", "table", "types-pages", "types-delta"} {
		f.Add(fixture(f, name+".parquet"))
	}
	f.Fuzz(func(_ *testing.T, data []byte) { _ = readAll(data) })
}

// FuzzPage reaches the decoders, which compression and the footer hide from FuzzFile.
func FuzzPage(f *testing.F) {
	f.Add(uint8(3), uint8(5), []byte("\x80\x01\x04\x05\x02\x02\x01\x00\x00\x00\x05\x00\x00\x00"))
	f.Add(uint8(16), uint8(7), []byte("\x80\x01\x04\x01\x00\x80\x01\x04\x01\x04ab"))
	f.Add(uint8(14), uint8(3), []byte("\x04\x00\x00\x00\x03\x55\x08\x01"))
	fields := mustOpen(f, "types-plain.parquet").(*table).fields
	f.Fuzz(func(_ *testing.T, column, encoding uint8, data []byte) {
		r := reader{field: fields[int(column)%len(fields)], unread: math.MaxInt32, codes: []int32{0, 0}}
		r.optional = false
		if r.start(300, nil, spec.Encoding(encoding), data) == nil {
			for err := error(nil); r.left > 0 && err == nil; {
				_, err = r.Texts(make([]int32, 1))
			}
		}
	})
}
