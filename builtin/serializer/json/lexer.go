package json

import "github.com/guagua-go/guagua/serializer"

// A lexer splits text that is known to be valid JSON. Unlike the tokens of
// encoding/json, its words cost no allocation, and it can cheaply run twice.
type lexer struct{ rest []byte }

// next returns a bracket, a quoted string, a number or a literal, or nil at the
// end. Commas and colons count as spaces.
func (l *lexer) next() []byte {
	for len(l.rest) > 0 && isSpace(l.rest[0]) {
		l.rest = l.rest[1:]
	}
	if len(l.rest) == 0 {
		return nil
	}
	n := wordLen(l.rest)
	word := l.rest[:n]
	l.rest = l.rest[n:]
	return word
}

// peek returns what next would.
func (l lexer) peek() []byte { return l.next() }

func wordLen(text []byte) int {
	n := 1
	switch {
	case text[0] == '"':
		for ; text[n] != '"'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return n + 1
	case !isOpening(text[0]) && !isClosing(text[0]):
		for n < len(text) && !isSpace(text[n]) && !isClosing(text[n]) {
			n++
		}
	}
	return n
}

func isSpace(c byte) bool   { return c <= ' ' || c == ',' || c == ':' }
func isOpening(c byte) bool { return c == '[' || c == '{' }
func isClosing(c byte) bool { return c == ']' || c == '}' }

// countValues returns, for each array and object in the order of their openings,
// how many keys and values lie directly inside it. Each will take a byte or
// more, so it gives up when there are too many for w.
func countValues(text []byte, w *serializer.Writer) ([]int, error) {
	var counts []int
	var open []int // the positions in counts of those not yet closed
	l := lexer{text}
	for word := l.next(); word != nil; word = l.next() {
		if isClosing(word[0]) {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 {
			counts[open[len(open)-1]]++
		}
		if isOpening(word[0]) {
			open = append(open, len(counts))
			counts = append(counts, 0)
			if err := w.Fits(len(counts)); err != nil {
				return nil, err
			}
		}
	}
	return counts, nil
}
