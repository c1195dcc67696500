// Package compressor makes a serializer from a compression library.
package compressor

import (
	"bytes"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/serializer"
)

// A Format starts streams of one kind of compression. It sets up its state on
// first use, as a task often needs only one direction, and then reuses it.
type Format interface {
	Writer(dst io.Writer) (io.WriteCloser, error)
	Reader(src io.Reader) (io.Reader, error)
}

// New returns a serializer that takes any bytes. Its errors carry the name.
func New(name string, format Format) serializer.Serializer {
	return &compressor{name: name, format: format}
}

type compressor struct {
	name   string
	format Format

	// These are fields so that a call need not allocate them.
	src     bytes.Reader
	limited io.LimitedReader
	extra   [1]byte
}

func (c *compressor) Encode(dst *bytes.Buffer, src []byte) error {
	if err := c.compress(dst, src); err != nil {
		return fmt.Errorf("cannot encode %s: %w", c.name, err)
	}
	return nil
}

func (c *compressor) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	if err := c.decompress(dst, src, limit); err != nil {
		return fmt.Errorf("cannot decode %s: %w", c.name, err)
	}
	return nil
}

func (c *compressor) compress(dst *bytes.Buffer, src []byte) error {
	w, err := c.format.Writer(dst)
	if err != nil {
		return err
	}
	if _, err := w.Write(src); err != nil {
		return err
	}
	return w.Close()
}

func (c *compressor) decompress(dst *bytes.Buffer, src []byte, limit int) error {
	if len(src) == 0 {
		return io.ErrUnexpectedEOF // the libraries take this for a clean end
	}
	c.src.Reset(src)
	defer c.src.Reset(nil)
	r, err := c.format.Reader(&c.src)
	if err != nil {
		return err
	}
	c.limited = io.LimitedReader{R: r, N: int64(limit)}
	if _, err := dst.ReadFrom(&c.limited); err != nil || dst.Len() < limit {
		return err
	}
	// At the limit, one more read either finds too much or verifies the checksum.
	switch _, err := io.ReadFull(r, c.extra[:]); err {
	case nil:
		return serializer.TooLarge(limit)
	case io.EOF:
		return nil
	default:
		return err
	}
}
