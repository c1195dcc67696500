package source

import (
	"bufio"
	"fmt"
	"io"
	"os"
)

// A Piece is the lines of a file that start at an offset in [From, To).
type Piece struct {
	File     *File
	Index    int // of File among the job's files
	From, To int64
}

// Size is about how many stored bytes the piece has.
func (p Piece) Size() int64 {
	if p.File.UTF16 {
		return p.File.Size
	}
	return min(p.To, p.File.Size) - p.From
}

// Share returns the pieces for one of several workers, counted from 1. Each
// gets an equal run of the files' bytes, as if they were laid end to end.
func Share(files []File, worker, workers int) []Piece {
	whole := make([]Piece, len(files))
	var total int64
	for i := range files {
		whole[i] = Piece{File: &files[i], Index: i, From: files[i].Start, To: toEnd}
		total += whole[i].Size()
	}
	low, high := fraction(total, worker-1, workers), fraction(total, worker, workers)
	var pieces []Piece
	for _, p := range whole {
		// low and high count from the start of p.
		size := p.Size()
		if p.File.UTF16 || size == 0 {
			if low <= 0 && (0 < high || worker == workers) {
				pieces = append(pieces, p)
			}
		} else if from, to := max(low, 0), min(high, size); from < to {
			p.From, p.To = p.From+from, p.From+to
			pieces = append(pieces, p)
		}
		low, high = low-size, high-size
	}
	return pieces
}

// fraction returns total*n/d without overflow.
func fraction(total int64, n, d int) int64 {
	return total/int64(d)*int64(n) + total%int64(d)*int64(n)/int64(d)
}

// lineStart returns the first offset, at or after the given one, where a line
// starts or the file ends. Neighbouring pieces agree on their border because
// both find it here.
func (f *File) lineStart(stored *os.File, offset int64) (int64, error) {
	if f.UTF16 || offset <= f.Start || offset >= f.Size {
		return offset, nil
	}
	text := bufio.NewReader(io.NewSectionReader(stored, offset-1, f.Size-offset+1))
	var previous byte
	for at := offset - 1; at <= offset+MaxLine+1; at++ {
		c, err := text.ReadByte()
		switch {
		case err == io.EOF, err == nil && previous == '\r' && c != '\n':
			return at, nil
		case err != nil:
			return 0, fmt.Errorf("reading %s: %w", f.Name, err)
		case c == '\n':
			return at + 1, nil
		}
		previous = c
	}
	return 0, longLine(fmt.Sprintf("%s at byte %d", f.Name, offset))
}
