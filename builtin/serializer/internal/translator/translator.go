// Package translator makes a serializer from a data format, such as JSON.
package translator

import (
	"bytes"
	"fmt"

	"github.com/guagua-go/guagua/serializer"
)

// A Format converts between results and one data format.
type Format interface {
	// Append appends the converted result to b. It fails only if given
	// something other than a result.
	Append(b, result []byte) ([]byte, error)

	// Parse writes the tokens in src to w. It may leave the shape that they
	// make, and the UTF-8 of strings, unchecked.
	Parse(w *serializer.Writer, src []byte) error
}

// New returns a serializer that takes and gives only valid results. Its errors
// carry the name.
func New(name string, format Format) serializer.Serializer {
	return translator{name, format}
}

type translator struct {
	name   string
	format Format
}

func (t translator) Encode(dst *bytes.Buffer, src []byte) error {
	wire, err := t.format.Append(dst.AvailableBuffer(), src)
	if err != nil {
		return fmt.Errorf("%[1]s encodes only results, so put it first in a chain, as in %[1]s+gzip: %[2]w", t.name, err)
	}
	dst.Write(wire)
	return nil
}

func (t translator) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	w := serializer.NewWriter(dst, limit)
	defer w.Close()
	err := t.format.Parse(&w, src)
	if err == nil {
		err = serializer.Check(dst.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot decode %s: %w", t.name, err)
	}
	return nil
}
