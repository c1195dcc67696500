package sequencefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const bufferSize = 64 << 10

// A damage is an error in the file, and not in reading it.
type damage string

func (d damage) Error() string { return string(d) }

const errShort = damage("it runs past the end of the file")

// locate says where an error was met.
func locate(place string, err error) error {
	if errors.As(err, new(damage)) {
		return fmt.Errorf("%s is damaged (%w): copy or write the file again", place, err)
	}
	return fmt.Errorf("reading %s: %w", place, err)
}

// A source reads a file in order. After an error, which it keeps, it returns zeros.
type source struct {
	file     *io.SectionReader
	buffered *bufio.Reader
	at       int64
	large    []byte
	err      error
}

func newSource(file *io.SectionReader) *source {
	s := &source{file: file, buffered: bufio.NewReaderSize(nil, bufferSize)}
	s.seek(0)
	return s
}

func (s *source) left() int64 { return s.file.Size() - s.at }

func (s *source) seek(to int64) {
	s.at = to
	s.buffered.Reset(io.NewSectionReader(s.file, to, s.left()))
}

// fail keeps the first error.
func (s *source) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// bytes returns the next size bytes, which are valid until the next read.
func (s *source) bytes(size int64) (data []byte) {
	switch {
	case s.err != nil:
	case size < 0 || size > s.left():
		s.err = errShort
	case size > maxPiece:
		s.err = errTooLarge
	case size > bufferSize:
		s.large = slices.Grow(s.large[:0], int(size))[:size]
		_, s.err = io.ReadFull(s.buffered, s.large)
		data = s.large
	default:
		data, s.err = s.buffered.Peek(int(size))
		_, _ = s.buffered.Discard(len(data)) // cannot fail, as they are buffered
	}
	if s.err != nil {
		return nil
	}
	s.at += size
	return data
}

func (s *source) flag() bool {
	data := s.bytes(1)
	return data != nil && data[0] != 0
}

func (s *source) int32() int64 {
	if data := s.bytes(4); data != nil {
		return int64(int32(binary.BigEndian.Uint32(data)))
	}
	return 0
}

func (s *source) vint() int64 {
	data, err := s.buffered.Peek(maxVint)
	if err != io.EOF {
		s.fail(err)
	}
	n, rest, ok := cutVint(data)
	if !ok {
		s.fail(errShort)
	}
	s.bytes(int64(len(data) - len(rest)))
	return n
}

// sized returns bytes that follow their length, as those of a Text do.
func (s *source) sized() []byte { return s.bytes(s.vint()) }

// find moves to the next marker. If none starts before limit, it moves there or further.
func (s *source) find(marker []byte, limit int64) error {
	for s.at < limit && s.left() > 0 {
		window, err := s.buffered.Peek(int(min(bufferSize, s.left())))
		if err != nil {
			return err
		}
		if i := bytes.Index(window, marker); i >= 0 {
			s.bytes(int64(i))
			return nil
		}
		if len(window) == bufferSize {
			window = window[len(marker):] // a marker may lie across the end
		}
		s.bytes(int64(len(window)))
	}
	return nil
}
