package source

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
)

const (
	// ChunkSize lets a chunk, and the numbers parsed from it, stay in a core's cache.
	ChunkSize = 256 << 10
	// MaxLine is the length of the longest line that is read.
	MaxLine = 64 << 20
)

// A Chunk is a run of whole lines from one file.
type Chunk struct {
	// Text has every lone CR turned into LF, so that CutLine can split it.
	Text   []byte
	File   *File
	Index  int   // of File among the job's files
	Offset int64 // of Text in File
}

// CutLine splits a chunk's text into its first line, without the line end, and the rest.
func CutLine(text []byte) (line, rest []byte) {
	line = text
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		line, rest = text[:end], text[end+1:]
	}
	if n := len(line); n > 0 && line[n-1] == '\r' {
		line = line[:n-1]
	}
	return line, rest
}

// A Reader reads pieces in order. Where it ends each chunk depends on the
// pieces and the chunk size alone.
type Reader struct {
	pieces    []Piece // what is left, the open one first
	chunkSize int
	progress  func()

	stored  *os.File // nil between pieces
	text    io.Reader
	offset  int64  // of the next chunk
	pending []byte // the start of a line, read but not yet returned
}

// NewReader returns a reader that calls progress, if it is not nil, for each chunk.
func NewReader(pieces []Piece, chunkSize int, progress func()) *Reader {
	return &Reader{pieces: pieces, chunkSize: chunkSize, progress: progress}
}

// Next returns the next chunk, which is never empty, or io.EOF after the last.
// The chunk uses buffer's memory if it fits there.
func (r *Reader) Next(buffer []byte) (Chunk, error) {
	for len(r.pieces) > 0 {
		chunk, err := r.read(buffer)
		if err != nil {
			return Chunk{}, err
		}
		if len(chunk.Text) > 0 {
			if r.progress != nil {
				r.progress()
			}
			return chunk, nil
		}
	}
	return Chunk{}, io.EOF
}

// Close releases the open file, if there is one, and ends the reading.
func (r *Reader) Close() error {
	r.pieces = nil
	return r.closeFile()
}

func (r *Reader) closeFile() error {
	stored := r.stored
	if stored == nil {
		return nil
	}
	r.stored = nil
	return stored.Close()
}

// read returns the next chunk of the first piece, and drops that piece at its end.
func (r *Reader) read(buffer []byte) (Chunk, error) {
	piece := r.pieces[0]
	if r.stored == nil {
		if err := r.open(piece); err != nil {
			return Chunk{}, err
		}
	}
	text, last, err := r.fill(piece, append(buffer[:0], r.pending...))
	if err != nil {
		return Chunk{}, err
	}
	replaceLoneCRs(text)
	if line, _ := CutLine(text); len(line) > MaxLine {
		return Chunk{}, longLine(piece.File.Position(r.offset))
	}
	chunk := Chunk{Text: text, File: piece.File, Index: piece.Index, Offset: r.offset}
	r.offset += int64(len(text))
	if !last {
		return chunk, nil
	}
	if err := piece.File.checkSize(r.stored); err != nil {
		return Chunk{}, err
	}
	r.pieces = r.pieces[1:]
	return chunk, r.closeFile()
}

func (r *Reader) open(piece Piece) (err error) {
	f := piece.File
	if r.stored, err = f.open(); err != nil {
		return err
	}
	if r.offset, err = f.lineStart(r.stored, piece.From); err != nil {
		return err
	}
	end, err := f.lineStart(r.stored, piece.To)
	if err != nil {
		return err
	}
	r.text, err = f.text(r.stored, r.offset, end)
	return err
}

// fill appends to text until it ends in a whole line, the piece ends or the
// line proves too long. It keeps the start of the next line as pending.
func (r *Reader) fill(piece Piece, text []byte) (_ []byte, last bool, err error) {
	r.pending = r.pending[:0]
	step := int(min(int64(r.chunkSize), piece.Size()+1))
	for len(text) <= MaxLine+1 {
		old := len(text)
		text = slices.Grow(text, step)
		n, err := io.ReadFull(r.text, text[old:old+step])
		text = text[:old+n]
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return text, true, nil
		} else if err != nil {
			return nil, false, fmt.Errorf("reading %s: %w", piece.File.Name, err)
		}
		if end := lastLineEnd(text, max(old-1, 0)); end > 0 {
			r.pending = append(r.pending, text[end:]...)
			return text[:end], false, nil
		}
	}
	return text, false, nil
}

// lastLineEnd returns the offset after the last line end in text[from:], or 0.
// A CR in the last place does not count, since an LF may follow.
func lastLineEnd(text []byte, from int) int {
	for i := len(text) - 1; i >= from; i-- {
		if text[i] == '\n' || text[i] == '\r' && i < len(text)-1 {
			return i + 1
		}
	}
	return 0
}

func replaceLoneCRs(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return
		}
		if i+1 == len(text) || text[i+1] != '\n' {
			text[i] = '\n'
		}
		text = text[i+1:]
	}
}

func longLine(position string) error {
	return fmt.Errorf("%s: the line is longer than the limit of %d MiB; check that this is a text file with line ends", position, MaxLine>>20)
}
