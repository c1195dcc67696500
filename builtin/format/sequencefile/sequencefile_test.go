package sequencefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	m.Run()
}

// fixture returns a file that Hadoop wrote; see testdata/Write.java.
func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".seq"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readAll reads a file in the ranges that rising cuts make.
func readAll(data []byte, cuts ...int) (lines []string, err error) {
	from := 0
	for _, to := range append(cuts, len(data)) {
		next, err := open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), int64(from), int64(to))
		for err == nil {
			var line []byte
			if line, err = next(); err == nil {
				lines = append(lines, string(line))
			}
		}
		if from = to; err != io.EOF {
			return lines, err
		}
	}
	return lines, nil
}

func squaresFiles() []string {
	names := []string{"squares-none"}
	for _, codec := range []string{"default", "gzip", "bzip2", "snappy", "lz4"} {
		names = append(names, "squares-record-"+codec, "squares-block-"+codec)
	}
	return names
}

func squares() (lines []string) {
	for n := 1; n <= 40; n++ {
		lines = append(lines, strconv.Itoa(n*n))
	}
	return lines
}

func TestHadoopsFiles(t *testing.T) {
	files := map[string][]string{
		"long":            {strings.Repeat("ab", 200_000), ""},
		"byteswritable":   {"1,2", ""},
		"booleanwritable": {"true", "false"},
		"bytewritable":    {"-128", "7"},
		"shortwritable":   {"-300", "7"},
		"intwritable":     {"-2147483648", "7"},
		"longwritable":    {"-9223372036854775808", "9223372036854775807"},
		"vintwritable":    {"-112", "-113", "127", "128"},
		"vlongwritable":   {"-9223372036854775808", "9223372036854775807"},
		"floatwritable":   {"0.1", "-2"},
		"doublewritable":  {"0.1", "-10000000"},
		"keys-none":       {"a", "b"},
		"keys-record":     {"a", "b"},
		"keys-block":      {"a", "b"},
	}
	for _, name := range squaresFiles() {
		files[name] = squares()
	}
	for name, want := range files {
		if got, err := readAll(fixture(t, name)); err != nil || !slices.Equal(got, want) || !recognise(fixture(t, name)) {
			t.Errorf("%s gave %.20q, %v", name, got, err)
		}
	}
}

func TestEveryCutOfHadoopsFiles(t *testing.T) {
	for _, name := range []string{"squares-none", "squares-block-snappy"} {
		data := fixture(t, name)
		for cut := range len(data) + 1 {
			if got, err := readAll(data, cut); err != nil || !slices.Equal(got, squares()) {
				t.Fatalf("%s cut at %d gave %q, %v", name, cut, got, err)
			}
		}
	}
}

const testSync = "0123456789abcdef"

// startFile and appendRecord write a file of BytesWritable values and empty keys.
func startFile(codec string) []byte {
	text := func(s string) string { return string(rune(len(s))) + s }
	compression := "\x00\x00"
	if codec != "" {
		compression = "\x01\x00" + text("org.apache.hadoop.io.compress."+codec)
	}
	return []byte("SEQ\x06" + text(writables+"NullWritable") + text(writables+"BytesWritable") + compression + "\x00\x00\x00\x00" + testSync)
}

func bytesWritable(text string) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), text...)
}

func appendRecord(file, value []byte) []byte {
	return append(binary.BigEndian.AppendUint64(file, uint64(len(value))<<32), value...)
}

func TestEveryRecordOnceAtAnyCuts(t *testing.T) {
	// Long records put markers near the end of the buffer, and beyond it.
	size := rapid.OneOf(rapid.IntRange(0, 30), rapid.IntRange(bufferSize-60, bufferSize+10))
	rapid.Check(t, func(t *rapid.T) {
		data, landmarks := startFile(""), []int{0}
		var want []string
		for i := range rapid.IntRange(0, 12).Draw(t, "records") {
			want = append(want, strconv.Itoa(i)+strings.Repeat("\xff", size.Draw(t, "size")))
			data = appendRecord(data, bytesWritable(want[i]))
			landmarks = append(landmarks, len(data))
			data = append(data, strings.Repeat(escape+testSync, rapid.IntRange(0, 2).Draw(t, "markers"))...)
		}
		cuts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) int {
			return max(0, min(len(data), rapid.SampledFrom(landmarks).Draw(t, "near")+rapid.IntRange(-50, 50).Draw(t, "by")))
		}), 0, 8).Draw(t, "cuts")
		if got, err := readAll(data, slices.Sorted(slices.Values(cuts))...); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %.3q, %v; want %d records", got, err, len(want))
		}
	})
}

// Hadoop writes plain Zstandard frames, but only with its native library.
func TestZstandard(t *testing.T) {
	data := appendRecord(startFile("ZStandardCodec"), zstd.EncodeTo(nil, bytesWritable("42")))
	if got, err := readAll(data); err != nil || !slices.Equal(got, []string{"42"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	one := appendRecord(startFile(""), bytesWritable("1"))
	at := " at byte " + strconv.Itoa(len(one))
	for want, data := range map[string]string{
		"does not start as a SequenceFile":                  "SEQ,VALUE\n1,2\n",
		"version 4":                                         "SEQ\x04",
		"the header is damaged":                             string(one[:30]),
		`"org.apache.hadoop.io.MapWritable"`:                string(fixture(t, "mapwritable")),
		"compress.LzoCodec":                                 string(startFile("LzoCodec")),
		at + " is damaged (it runs past the end":            string(one) + "\x7f\xff\xff\xff\x00\x00\x00\x00",
		at + " is damaged (its sync marker is wrong":        string(one) + escape + strings.ToUpper(testSync),
		at + " is damaged (its lengths do not add up":       string(one) + "\x00\x00\x00\x01\x00\x00\x00\x02x",
		at + " is damaged (a value does not fit its class":  string(appendRecord(one, []byte("\x00\x00\x00\x09x"))),
		"is damaged (it claims more bytes than it can hold": string(appendRecord(startFile("SnappyCodec"), []byte("\x0f\x00\x00\x00\x00\x00\x00\x04\x80\x80\x80\x70"))),
	} {
		if _, err := readAll([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The format has no end mark, so a cut between records or blocks cannot be told.
func TestTruncationInsideAPieceIsAnError(t *testing.T) {
	for name, whole := range map[string]int{"squares-none": 40 + 4, "squares-block-lz4": 4} {
		data, accepted := fixture(t, name), 0
		for size := range len(data) {
			if got, err := readAll(data[:size], size/2); err == nil && slices.Equal(got, squares()[:len(got)]) {
				accepted++
			} else if !errors.As(err, new(damage)) {
				t.Fatalf("%d bytes of %s gave %q, %v", size, name, got, err)
			}
		}
		if accepted != whole {
			t.Errorf("%s was accepted at %d sizes, but has %d records, markers or blocks", name, accepted, whole)
		}
	}
}

func TestADamagedMarkerLosesNoRecordsSilently(t *testing.T) {
	data := fixture(t, "squares-block-snappy")
	data[bytes.LastIndex(data, []byte(escape))+9]++
	for cut := range len(data) {
		if got, err := readAll(data, cut); err == nil {
			t.Fatalf("a cut at %d gave %d records", cut, len(got))
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range append(squaresFiles(), "keys-block", "vlongwritable", "doublewritable") {
		f.Add(fixture(f, name), uint(300))
	}
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		whole, err := readAll(data)
		// A record may hold a copy of the marker, which can then start a range.
		if parts, cutErr := readAll(data, int(cut%uint(len(data)+1))); err == nil && cutErr == nil && len(parts) < len(whole) {
			t.Fatalf("the cut left %d of %d records", len(parts), len(whole))
		}
	})
}
