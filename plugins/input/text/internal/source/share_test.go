package source

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// TestMain fixes the seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestEveryLineIsReadOnce(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var paths, want []string
		for i, text := range rapid.SliceOfN(rapid.StringMatching(`([aé]{0,9}[\r\n]{0,3}){0,6}`), 1, 4).Draw(t, "texts") {
			path := filepath.Join(folder, fmt.Sprint(i))
			if err := os.WriteFile(path, encode(t, text), 0o600); err != nil {
				t.Fatal(err)
			}
			paths = append(paths, path)
			lines := lineEnd.Split(text, -1)
			for n, line := range lines {
				if line != "" || n < len(lines)-1 {
					want = append(want, fmt.Sprintf("%s line %d: %s", path, n+1, line))
				}
			}
		}
		files := inspect(t, paths...)
		workers, chunkSize := rapid.IntRange(1, 40).Draw(t, "workers"), rapid.IntRange(1, 30).Draw(t, "chunk")
		var got []string
		for worker := 1; worker <= workers; worker++ {
			s := NewScanner(NewReader(Share(files, worker, workers), chunkSize, nil))
			for line, err := s.Next(); err != io.EOF; line, err = s.Next() {
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, s.Position()+": "+string(line))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}

func encode(t *rapid.T, text string) []byte {
	switch rapid.IntRange(0, 5).Draw(t, "encoding") {
	case 0:
		return []byte("\ufeff" + text)
	case 1:
		order := unicode.Endianness(rapid.Bool().Draw(t, "order"))
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		return encoded
	}
	return []byte(text)
}

func inspect(t interface{ Fatal(...any) }, paths ...string) []File {
	files, err := List(paths)
	if err != nil {
		t.Fatal(err)
	}
	for i := range files {
		if err := files[i].Inspect(); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestSharesAreBalanced(t *testing.T) {
	files := []File{{Size: 1 << 61}, {Size: 0}, {Size: 1<<61 + 3, Start: 3}, {Size: 17}}
	for worker := 1; worker <= 7; worker++ {
		var size int64
		for _, piece := range Share(files, worker, 7) {
			size += piece.Size()
		}
		if want := int64(1<<62+17) / 7; size != want {
			t.Errorf("worker %d has %d bytes; want %d", worker, size, want)
		}
	}
}

func TestLineLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	for _, length := range []int{MaxLine, MaxLine + 1} {
		if err := os.WriteFile(path, []byte("1\n"+strings.Repeat("x", length)+"\r\n2"), 0o600); err != nil {
			t.Fatal(err)
		}
		s := NewScanner(NewReader(Share(inspect(t, path), 1, 1), MaxLine/4, nil))
		defer s.Close()
		if _, err := s.Next(); err != nil {
			t.Fatal(err)
		}
		line, err := s.Next()
		if length == MaxLine && len(line) != length {
			t.Errorf("a line at the limit gives %d bytes, %v", len(line), err)
		}
		if length > MaxLine && !strings.Contains(fmt.Sprint(err), "a.txt line 2: the line is longer") {
			t.Errorf("a line past the limit gives %v", err)
		}
	}
}
