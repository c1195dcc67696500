// Package input is a worker's view of its share of a job's data.
package input

// A Need says in which shape an algorithm wants its input. The zero value
// means that it reads none.
type Need struct {
	Form  Form  `msgpack:"form"`
	Label Label `msgpack:"label"`
	// Standardise gives each feature mean 0 and deviation 1 over the whole
	// job. A constant feature becomes 0.
	Standardise bool `msgpack:"standardise"`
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
