package guagua

import (
	"bytes"
	"iter"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// A Need says in which shape a worker wants its input. The zero value means
// that it reads none.
type Need struct {
	Form  Form  `msgpack:"form"`
	Label Label `msgpack:"label,omitempty"`
	// Standardise gives each feature mean 0 and deviation 1 over the whole
	// job. A constant feature becomes 0.
	Standardise bool `msgpack:"standardise,omitempty"`
}

// A Form is a way to read the input.
type Form string

// A Label says what a table's label column holds. With none, every column is
// a feature.
type Label string

// The forms of input, and the kinds of label.
const (
	AsLines Form = "lines"
	AsTable Form = "table"

	Number Label = "number"
	Class  Label = "class"
)

// Lines yields the worker's lines once, empty ones included, without their
// ends. Each is valid for its turn of the loop. If the plugin returns an error
// from inside the loop, the host adds the file and the line.
func (*Env) Lines() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for host.NextLine() >= 0 && yield(read(host.In)) {
		}
	}
}

// EachLine calls f for each of [Env.Lines] that is not blank, with the spaces
// around it removed, and stops at an error.
func (e *Env) EachLine(f func(line []byte) error) error {
	for line := range e.Lines() {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if err := f(line); err != nil {
			return err
		}
	}
	return nil
}
