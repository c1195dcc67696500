package serializer

import (
	"strconv"
	"strings"
)

// A pathError says where in a value an error arose, as in layers[2].weights.
// The path is built as the error returns, so that success pays nothing for it.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string {
	return "at " + strings.TrimPrefix(e.path, ".") + ": " + e.err.Error()
}

func (e *pathError) Unwrap() error { return e.err }

func atKey(key string, err error) error { return at("."+printable(key), err) }

func atIndex(i int, err error) error { return at("["+strconv.Itoa(i)+"]", err) }

func at(step string, err error) error {
	if inner, ok := err.(*pathError); ok {
		return &pathError{step + inner.path, inner.err}
	}
	return &pathError{step, err}
}

// printable makes a key, which may come from an untrusted guest, fit for a message.
func printable(key string) string {
	const most = 60
	if len(key) > most {
		key = key[:most] + "..."
	}
	if quoted := strconv.Quote(key); key == "" || quoted != `"`+key+`"` {
		return quoted
	}
	return key
}
