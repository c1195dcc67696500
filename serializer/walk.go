package serializer

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// MaxDepth is how many maps and arrays may lie one inside another in a result.
// Typed arrays do not count.
const MaxDepth = 64

var (
	errTooDeep = fmt.Errorf("it is nested more than %d deep", MaxDepth)
	errNotUTF8 = errors.New("a string is not valid UTF-8")
)

// Check reports whether data is a result, as the package comment defines it.
// It allocates nothing for one that is, and skips typed arrays and bins unread.
func Check(data []byte) error {
	return Walk(data, nil)
}

// Walk checks data as [Check] does, and meanwhile passes each token to visit,
// if that is not nil. The tokens borrow from data. Until Walk returns nil, the
// Len of a map or an array is only a claim.
func Walk(data []byte, visit func(Token)) error {
	r := newReader(data)
	defer r.close()
	w := walker{r, visit}
	err := w.value(0)
	if err == nil && r.rest.Len() > 0 {
		err = errors.New("more bytes follow the value")
	}
	if err != nil {
		return fmt.Errorf("not a valid result, after %d of %d bytes: %w", len(data)-r.rest.Len(), len(data), err)
	}
	return nil
}

type walker struct {
	*reader
	visit func(Token)
}

// value walks one whole value that lies inside depth containers.
func (w walker) value(depth int) error {
	if err := w.next(); err != nil {
		return err
	}
	if w.token.Kind == String && !utf8.Valid(w.token.Bytes) {
		return errNotUTF8
	}
	w.emit()
	kind, end := w.token.Kind, ArrayEnd
	switch {
	case kind != Array && kind != Map:
		return nil
	case depth == MaxDepth:
		return errTooDeep
	case kind == Map:
		end = MapEnd
	}
	for range w.token.Len {
		if kind == Map {
			if err := w.key(); err != nil {
				return err
			}
		}
		if err := w.value(depth + 1); err != nil {
			return err
		}
	}
	w.token = Token{Kind: end}
	w.emit()
	return nil
}

func (w walker) key() error {
	if err := w.next(); err != nil {
		return err
	}
	if w.token.Kind != String {
		return fmt.Errorf("a map key is %v, not a string", w.token.Kind)
	}
	if !utf8.Valid(w.token.Bytes) {
		return errNotUTF8
	}
	w.token.Kind = Key
	w.emit()
	return nil
}

func (w walker) emit() {
	if w.visit != nil {
		w.visit(w.token)
	}
}
