package cbor

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/guagua-go/guagua/serializer"
)

func (format) Parse(w *serializer.Writer, src []byte) error {
	for r := (reader{src}); len(r.rest) > 0; {
		offset := len(src) - len(r.rest)
		t, err := r.token()
		if err != nil {
			return fmt.Errorf("at byte %d: %w", offset, err)
		}
		if err := w.Write(t); err != nil {
			return err
		}
	}
	return nil
}

type reader struct{ rest []byte }

func (r *reader) token() (t serializer.Token, err error) {
	first, n, err := r.head()
	if err != nil {
		return t, err
	}
	switch first &^ argumentMask {
	case majorUint:
		return serializer.UintToken(n), nil
	case majorNegative:
		if n > math.MaxInt64 {
			return t, errors.New("an integer is below the range of int64")
		}
		return serializer.Token{Kind: serializer.Int, Bits: ^n}, nil
	case majorBytes:
		return r.content(serializer.Bin, n)
	case majorText:
		return r.content(serializer.String, n)
	case majorArray:
		return r.container(serializer.Array, n)
	case majorMap:
		return r.container(serializer.Map, n)
	case majorTag:
		return r.typedArray(n)
	}
	return simple(first, n)
}

func simple(first byte, bits uint64) (serializer.Token, error) {
	switch first {
	case itemNull:
		return serializer.Token{Kind: serializer.Nil}, nil
	case itemFalse, itemTrue:
		return serializer.BoolToken(first == itemTrue), nil
	case itemFloat32:
		return serializer.Token{Kind: serializer.Float32, Bits: bits}, nil
	case itemFloat64:
		return serializer.Token{Kind: serializer.Float64, Bits: bits}, nil
	}
	return serializer.Token{}, unsupported(first)
}

func unsupported(first byte) error {
	return fmt.Errorf("a result cannot hold an item that starts with %#x", first)
}

// head reads an item's first byte and its argument.
func (r *reader) head() (first byte, n uint64, err error) {
	b, err := r.take(1)
	if err != nil {
		return 0, 0, err
	}
	first, argument := b[0], b[0]&argumentMask
	switch {
	case argument < follows1:
		return first, uint64(argument), nil
	case argument > follows8:
		return 0, 0, unsupported(first)
	}
	b, err = r.take(1 << (argument - follows1))
	for _, digit := range b {
		n = n<<8 | uint64(digit)
	}
	return first, n, err
}

func (r *reader) take(n uint64) ([]byte, error) {
	if n > uint64(len(r.rest)) {
		return nil, io.ErrUnexpectedEOF
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b, nil
}

func (r *reader) content(kind serializer.Kind, n uint64) (serializer.Token, error) {
	b, err := r.take(n)
	return serializer.Token{Kind: kind, Bytes: b}, err
}

func (r *reader) container(kind serializer.Kind, n uint64) (serializer.Token, error) {
	if n > uint64(len(r.rest)) {
		return serializer.Token{}, io.ErrUnexpectedEOF
	}
	return serializer.Token{Kind: kind, Len: int(n)}, nil
}

func (r *reader) typedArray(tag uint64) (serializer.Token, error) {
	first, n, err := r.head()
	if err != nil {
		return serializer.Token{}, err
	}
	for kind, known := range arrayTags {
		if tag == known && first&^argumentMask == majorBytes {
			return r.content(kind, n)
		}
	}
	return serializer.Token{}, fmt.Errorf("the item with tag %d is not a typed array that a result can hold", tag)
}
