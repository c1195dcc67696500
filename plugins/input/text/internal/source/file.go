// Package source finds input files, shares their bytes among workers and
// reads them as chunks of whole lines. It knows nothing of tables.
package source

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"golang.org/x/text/encoding/unicode"
)

// A File is one input file. Offsets count the bytes of its text as UTF-8.
type File struct {
	Path  []byte // absolute, and not always UTF-8
	Name  string // for messages
	Size  int64  // as stored
	UTF16 bool
	// Start is the offset of the first line to read: past a byte-order mark,
	// and past whatever else the planner chooses to leave out.
	Start int64
}

// toEnd is an offset past the end of any file.
const toEnd = math.MaxInt64

// signatures are the first bytes of formats that are mistaken for text.
var signatures = []struct{ prefix, advice string }{
	{"\x1f\x8b", "is compressed with gzip; unpack it first"},
	{"\x28\xb5\x2f\xfd", "is compressed with zstd; unpack it first"},
	{"\xfd7zXZ", "is compressed with xz; unpack it first"},
	{"BZh91AY&SY", "is compressed with bzip2; unpack it first"},
	{"PK\x03\x04", "is a zip archive or a spreadsheet; unpack it, or save it as CSV"},
	{"PAR1\x15", "is a Parquet file; save it as CSV"},
}

// Inspect looks at the first bytes of f. It sets UTF16 and Start from a
// byte-order mark, and refuses what is not text.
func (f *File) Inspect() error {
	stored, err := f.open()
	if err != nil {
		return err
	}
	defer stored.Close()
	head := make([]byte, min(f.Size, 1024))
	if _, err := io.ReadFull(stored, head); err != nil {
		return fmt.Errorf("reading %s: %w", f.Name, err)
	}
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	for _, s := range signatures {
		if starts(s.prefix) {
			return fmt.Errorf("%s %s", f.Name, s.advice)
		}
	}
	switch {
	case starts("\xfe\xff"), starts("\xff\xfe") && !starts("\xff\xfe\x00\x00"):
		f.UTF16 = true
	case bytes.IndexByte(head, 0) >= 0:
		return fmt.Errorf("%s is binary, or text in an unknown encoding; save it as UTF-8 text", f.Name)
	case starts("\xef\xbb\xbf"):
		f.Start = 3
	}
	return nil
}

func (f *File) open() (*os.File, error) {
	stored, err := os.Open(string(f.Path))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", f.Name, err)
	}
	if err := f.checkSize(stored); err != nil {
		stored.Close()
		return nil, err
	}
	return stored, nil
}

func (f *File) checkSize(stored *os.File) error {
	info, err := stored.Stat()
	if err != nil {
		return fmt.Errorf("reading %s: %w", f.Name, err)
	}
	if info.Size() != f.Size {
		return fmt.Errorf("%s has changed since the job started, from %d bytes to %d; run the job again once it is complete", f.Name, f.Size, info.Size())
	}
	return nil
}

// text returns the text between two offsets of the open file.
func (f *File) text(stored *os.File, from, to int64) (io.Reader, error) {
	if !f.UTF16 {
		return io.NewSectionReader(stored, from, min(to, f.Size)-from), nil
	}
	text := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(stored)
	if _, err := io.CopyN(io.Discard, text, from); err != nil {
		return nil, fmt.Errorf("reading %s: %w", f.Name, err)
	}
	return io.LimitReader(text, to-from), nil
}

// Position names the line that starts at offset, such as "a.txt line 3". It
// reads the file up to there.
func (f *File) Position(offset int64) string {
	before := f.reader(0, offset, ChunkSize)
	defer before.Close()
	var chunk Chunk
	for line := 1; ; line += bytes.Count(chunk.Text, []byte{'\n'}) {
		var err error
		if chunk, err = before.Next(chunk.Text); err == io.EOF {
			return fmt.Sprintf("%s line %d", f.Name, line)
		} else if err != nil {
			return fmt.Sprintf("%s at byte %d", f.Name, offset)
		}
	}
}

// Head returns a scanner of all of f that reads little at a time.
func (f *File) Head() *Scanner { return NewScanner(f.reader(f.Start, toEnd, 16<<10)) }

func (f *File) reader(from, to int64, chunkSize int) *Reader {
	return NewReader([]Piece{{File: f, From: from, To: to}}, chunkSize, nil)
}

// Empty reports whether a file that has been inspected holds no text.
func (f *File) Empty() bool { return f.Size == f.Start || f.UTF16 && f.Size == 2 }
