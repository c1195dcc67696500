package json

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/guagua-go/guagua/serializer"
)

func (format) Parse(w *serializer.Writer, src []byte) error {
	if !json.Valid(src) {
		return json.Unmarshal(src, new(any)) // for its account of the fault
	}
	if !utf8.Valid(src) {
		return errors.New("it is not valid UTF-8")
	}
	counts, err := countValues(src, w)
	if err != nil {
		return err
	}
	p := parser{lexer{src}, w, counts}
	return p.value()
}

// A parser turns valid JSON into tokens. As json.Valid limits nesting, it can recurse.
type parser struct {
	lexer
	w      *serializer.Writer
	counts []int // of the containers still to open: MessagePack wants them up front
}

// open returns the count of the container whose bracket was just read.
func (p *parser) open() int {
	n := p.counts[0]
	p.counts = p.counts[1:]
	return n
}

func (p *parser) value() error {
	word := p.next()
	switch {
	case word[0] == '[':
		return p.container(serializer.Array, p.open())
	case word[0] == '{' && !isTag(p.peek()):
		return p.container(serializer.Map, p.open()/2)
	}
	t, err := p.leaf(word)
	if err != nil {
		return err
	}
	return p.w.Write(t)
}

func (p *parser) container(kind serializer.Kind, n int) error {
	if err := p.w.Write(serializer.Token{Kind: kind, Len: n}); err != nil {
		return err
	}
	for range n {
		if kind == serializer.Map {
			if err := p.key(); err != nil {
				return err
			}
		}
		if err := p.value(); err != nil {
			return err
		}
	}
	p.next() // the closing bracket
	return nil
}

func (p *parser) key() error {
	word := p.next()
	if isTag(word) {
		return errNotAlone(word)
	}
	t, err := parseString(word)
	if err != nil {
		return err
	}
	t.Bytes = bytes.TrimPrefix(t.Bytes, []byte("$"))
	return p.w.Write(t)
}

func isTag(key []byte) bool {
	return bytes.HasPrefix(key, []byte(`"$`)) && key[2] != '$'
}

func errNotAlone(tag []byte) error {
	return fmt.Errorf("the tag %.40s must be the only key of its object; in a plain key, double the $", tag)
}

// leaf reads the value that starts with word, and is neither an array nor a map.
func (p *parser) leaf(word []byte) (serializer.Token, error) {
	switch {
	case word[0] == '{':
		return p.tagged()
	case word[0] == '"':
		return parseString(word)
	case word[0] == 'n':
		return serializer.Token{Kind: serializer.Nil}, nil
	case word[0] == 't', word[0] == 'f':
		return serializer.BoolToken(word[0] == 't'), nil
	case isFloat(word):
		return parseNumber(word, serializer.Float64, 64)
	case word[0] == '-':
		return parseNumber(word, serializer.Int, 64)
	}
	return parseNumber(word, serializer.Uint, 64)
}

// tagged reads the rest of an object that starts with a tag.
func (p *parser) tagged() (t serializer.Token, err error) {
	tag, content := p.next(), p.next()
	if p.open() != 2 {
		return t, errNotAlone(tag)
	}
	i := slices.Index(tags[:], string(tag))
	switch kind := serializer.Kind(i); {
	case i < 0:
		return t, fmt.Errorf("unknown tag %.40s; in a plain key, double the $", tag)
	case kind == serializer.Float64:
		t, err = parseNumber(content, kind, 64)
	case kind == serializer.Float32:
		t, err = parseNumber(content, kind, 32)
	case kind == serializer.Bin && content[0] == '"':
		t, err = parseBin(content)
	case kind != serializer.Bin && content[0] == '[':
		t, err = p.typedArray(kind)
	default:
		return t, fmt.Errorf("the tag %s cannot hold %.40s", tag, content)
	}
	p.next() // the closing brace
	return t, err
}

func (p *parser) typedArray(kind serializer.Kind) (serializer.Token, error) {
	elem, size := kind.Elem()
	n := p.open()
	if err := p.w.Fits(n * size); err != nil {
		return serializer.Token{}, err
	}
	elements := make([]byte, 0, n*size)
	for range n {
		t, err := parseNumber(p.next(), elem, 8*size)
		if err != nil {
			return t, err
		}
		if size == 8 {
			elements = binary.LittleEndian.AppendUint64(elements, t.Bits)
		} else {
			elements = binary.LittleEndian.AppendUint32(elements, uint32(t.Bits))
		}
	}
	p.next() // the closing bracket
	return serializer.Token{Kind: kind, Bytes: elements}, nil
}
