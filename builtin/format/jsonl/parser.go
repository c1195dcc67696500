package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Each member of a list or an object repeats its key, so keys have a limit too.
const maxDepth, maxKey = 100, 1024

var (
	errArray   = errors.New("it starts a JSON array, and not an object: write one object on each line, as jq -c '.[]' does")
	errOpen    = errors.New("the line ends inside its object: write each whole object on one line, as jq -c . does")
	errColumns = errors.New(`it holds whole columns, as pandas writes by default: write rows, with to_json(orient="records", lines=True)`)
)

// A parser flattens an object. The keys of nested objects are joined with a dot,
// as are a list's key and its positions, which count from 0.
type parser struct {
	skip []string
	// visit is given nil for a missing value. The key is valid during the call.
	visit func(key, value []byte) error

	line []byte
	at   int
	// key is that of the current value, which is passed over if skipping is set.
	key      []byte
	skipping bool
}

func (p *parser) parse(line []byte) error {
	p.line, p.at, p.key, p.skipping = line, 0, p.key[:0], false
	if c := p.peek(); c == '[' {
		return errArray
	} else if c != '{' {
		return p.expected("an object that starts with {")
	}
	if err := p.members('}', 0); err != nil {
		return err
	}
	if p.peek(); p.at < len(line) {
		return p.expected("the end of the line, after one object,")
	}
	return nil
}

// peek moves past spaces and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.line); p.at++ {
		if c := p.line[p.at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) expected(what string) error {
	if p.at == len(p.line) {
		return errOpen
	}
	return fmt.Errorf("it is not JSON: %s should come at byte %d, and not %.20q", what, p.at+1, p.line[p.at:])
}

// members reads an object or a list, from its opening bracket to closing.
func (p *parser) members(closing byte, depth int) error {
	if depth == maxDepth {
		return fmt.Errorf("it is nested more than %d deep: flatten it", maxDepth)
	}
	if p.at++; p.take(closing) {
		return nil
	}
	if depth > 0 {
		p.key = append(p.key, '.')
	}
	prefix, skipping := len(p.key), p.skipping
	for i := 0; ; i++ {
		var err error
		if p.key = p.key[:prefix]; closing == '}' {
			err = p.name(depth == 1 && i == 0)
		} else {
			err = p.position(i)
		}
		if err != nil {
			return err
		}
		p.skipping = skipping || slices.ContainsFunc(p.skip, func(key string) bool { return key == string(p.key) })
		if err := p.value(depth); err != nil {
			return err
		}
		if p.skipping = skipping; p.take(closing) {
			return nil
		} else if !p.take(',') {
			return p.expected("a comma or " + string(closing))
		}
	}
}

// name extends the key by an object's next name. Row numbers are refused where
// pandas would start them, as its whole table would pass for one row.
func (p *parser) name(firstNested bool) error {
	if p.peek() != '"' {
		return p.expected("a key in double quotes")
	}
	name, err := p.text()
	switch {
	case err != nil:
		return err
	case !p.take(':'):
		return p.expected("a colon")
	case firstNested && !p.skipping && string(name) == "0":
		return errColumns
	case !p.skipping && len(p.key)+len(name) > maxKey:
		return fmt.Errorf("the key that starts %.40q has more than %d bytes: shorten it", append(p.key, name...), maxKey)
	}
	p.key = append(p.key, name...)
	return nil
}

// position extends the key by a place in a list. Only a vector has its meaning there.
func (p *parser) position(i int) error {
	if c := p.peek(); !p.skipping && (c == '"' || c == '{') {
		key := p.key[:len(p.key)-1]
		return fmt.Errorf("the key %.80q holds a list of texts or objects: write a value for each key and a row on each line, or add the key to %s", key, skipKeys.Key)
	}
	p.key = strconv.AppendInt(p.key, int64(i), 10)
	return nil
}

func (p *parser) value(depth int) (err error) {
	var value []byte
	switch p.peek() {
	case '{':
		return p.members('}', depth+1)
	case '[':
		return p.members(']', depth+1)
	case '"':
		value, err = p.text()
	default:
		value, err = p.word()
	}
	if err != nil || p.skipping {
		return err
	}
	return p.visit(p.key, value)
}

// text reads a string from its opening quote.
func (p *parser) text() ([]byte, error) {
	start, plain := p.at, true
	for i := start + 1; i < len(p.line); i++ {
		switch c := p.line[i]; {
		case c == '\\':
			plain = false
			i++
		case c < ' ':
			plain = false
		case c == '"':
			if p.at = i + 1; plain {
				return p.line[start+1 : i], nil
			}
			var text string
			if err := json.Unmarshal(p.line[start:p.at], &text); err != nil {
				return nil, fmt.Errorf("the string at byte %d is not JSON: %w", start+1, err)
			}
			return []byte(text), nil
		}
	}
	return nil, errOpen
}

// word reads a number or a literal. Python writes NaN and Infinity, though JSON has neither.
func (p *parser) word() ([]byte, error) {
	rest := p.line[p.at:]
	if size := numberSize(rest); size > 0 {
		p.at += size
		return rest[:size], nil
	}
	for _, literal := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(rest, []byte(literal)) {
			if p.at += len(literal); literal == "null" || literal == "NaN" {
				return nil, nil
			}
			return rest[:len(literal)], nil
		}
	}
	return nil, p.expected("a value")
}

// numberSize returns the length of the JSON number that text starts with, or 0.
func numberSize(text []byte) int {
	at := 0
	take := func(a, b byte) bool {
		ok := at < len(text) && (text[at] == a || text[at] == b)
		if ok {
			at++
		}
		return ok
	}
	digits := func() bool {
		start := at
		for at < len(text) && text[at]-'0' <= 9 {
			at++
		}
		return at > start
	}
	if take('-', '-'); !take('0', '0') && !digits() || take('.', '.') && !digits() {
		return 0
	}
	if take('e', 'E') {
		if take('+', '-'); !digits() {
			return 0
		}
	}
	return at
}
