// Package input is a worker's view of its share of a job's data.
package input

import (
	"bytes"
	"fmt"
	"io"
)

// A Need says in which shape an algorithm wants its input. The zero value
// means that it reads none.
type Need struct {
	Form  Form  `msgpack:"form"`
	Label Label `msgpack:"label"`
	// Standardise gives each feature mean 0 and deviation 1 over the whole
	// job. A constant feature becomes 0.
	Standardise bool `msgpack:"standardise"`
}

// Check reports whether n can be met.
func (n Need) Check() error {
	switch {
	case n.Form != "" && n.Form != AsLines && n.Form != AsTable:
		return fmt.Errorf("%q is not a form of input: use %s or %s", n.Form, AsLines, AsTable)
	case n.Label != "" && n.Label != Number && n.Label != Class:
		return fmt.Errorf("%q is not a kind of label: use %s or %s", n.Label, Number, Class)
	case n.Form != AsTable && n != Need{Form: n.Form}:
		return fmt.Errorf("only a %s has a label or can be standardised", AsTable)
	}
	return nil
}

// A Form is a way to read the input.
type Form string

// The forms of input.
const (
	AsLines Form = "lines"
	AsTable Form = "table"
)

// A Label says what a table's label column holds. With none, every column
// is a feature.
type Label string

// The kinds of label.
const (
	Number Label = "number"
	Class  Label = "class"
)

// A Description is what is true of a table over all workers. It is fixed
// before the first iteration, and is the same in every task.
type Description struct {
	Rows     int64     `msgpack:"rows"`
	Features []Feature `msgpack:"features"`
	// Label is the name of the label column.
	Label string `msgpack:"label"`
	// Classes are the distinct values of a Class label, sorted. If all of
	// them are numbers, NumericClasses is set, they are sorted by value, and
	// each is spelt as strconv.FormatFloat(v, 'f', -1, 64) does.
	Classes        []string `msgpack:"classes"`
	NumericClasses bool     `msgpack:"numeric_classes"`
}

// A Feature describes one column, in the input's own units.
type Feature struct {
	// Name comes from the header or, without one, is the column's number.
	Name string  `msgpack:"name"`
	Mean float64 `msgpack:"mean"`
	// Deviation is the population's, and exactly 0 for a constant column.
	Deviation float64 `msgpack:"deviation"`
}

// A Table is one worker's rows, which belong to that worker. How they are cut
// into blocks depends on the worker's share alone, never on threads or timing.
type Table struct {
	Description
	Blocks []Block
}

// A Block is a run of rows, never empty.
type Block struct {
	Rows int
	// Features holds the rows one after another.
	Features []float64
	// Labels holds each row's number, or its index in Description.Classes.
	Labels []float64
}

// An Allocator supplies the memory that a table is parsed into. Calls to it
// do not overlap.
type Allocator func(floats int) ([]float64, error)

// Lines reads one worker's lines in order, empty ones included.
type Lines interface {
	// Next returns the next line without its end, or io.EOF after the last.
	// The bytes are valid until the next call.
	Next() ([]byte, error)
	// Position names the last line returned, such as "a.txt line 3". It may
	// be slow, so use it for errors only.
	Position() string
}

// A Source hands a task the input in the form that its algorithm declared.
type Source interface {
	// Lines starts to read a worker's lines from the first.
	Lines() (Lines, error)
	// Table loads a worker's rows, and waits until every worker has. With a
	// nil alloc they go into ordinary memory. Later calls return the same table.
	Table(alloc Allocator) (*Table, error)
	// Description waits until every worker has loaded its table. The master
	// may call it too.
	Description() (*Description, error)
}

// EachLine calls f for each of a worker's lines that is not blank, with the
// spaces around it removed. An error from f gains the file and line.
func EachLine(source Source, f func(line []byte) error) error {
	lines, err := source.Lines()
	if err != nil {
		return err
	}
	for {
		line, err := lines.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if err := f(line); err != nil {
			return fmt.Errorf("%s: %w", lines.Position(), err)
		}
	}
}
