// Package text reads a job's input from text files, as lines or as a table.
//
// The supervisor makes a [Plan] and sends it to the workers. For a table, each
// worker loads its [Share] and sends back a [Summary]; the supervisor merges
// those into a description, with which each worker prepares its rows. Plans
// and summaries are plain data, so any serializer can carry them.
package text

import (
	"errors"
	"fmt"
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
	"github.com/guagua-go/guagua/plugins/input/text/internal/source"
)

// Options say how to read a table. The zero value detects everything.
type Options struct {
	// Label is the label column's name, or its number from 1. A name wins, and
	// matches in any case, exact spelling first. Empty means the last column
	// that is not ignored.
	Label string
	// Ignore names the columns to leave out, likewise. They may hold anything.
	Ignore []string
	// Separator is auto, comma, semicolon, tab, bar, space or one character.
	Separator string
	// Header is auto, true or false.
	Header string
	// Decimal is auto, point or comma.
	Decimal string
}

// A UsageError is the fault of the command rather than of the data: a missing
// input, an unknown column or a bad option. It is returned by value.
type UsageError struct{ error }

// Unwrap returns the cause.
func (e UsageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// A Plan says what each worker reads, and how. Its fields are exported only
// so that it can be sent.
type Plan struct {
	Need    input.Need
	Workers int
	Files   []source.File
	Layout  layout // of a table
}

// NewPlan lists the files, folders and globs in inputs and, for a table,
// decides its dialect and columns. It reads only the heads of files.
func NewPlan(inputs []string, workers int, need input.Need, options Options) (*Plan, error) {
	if err := checkUsage(workers, need, options); err != nil {
		return nil, err
	}
	settings, err := dialect.ParseSettings(options.Separator, options.Header, options.Decimal)
	if err != nil {
		return nil, UsageError{err}
	}
	p := &Plan{Need: need, Workers: workers}
	if p.Files, err = source.List(inputs); err != nil {
		return nil, UsageError{err}
	}
	for i := range p.Files {
		if err := p.Files[i].Inspect(); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(p.Files, func(f source.File) bool { return !f.Empty() }) {
		return nil, fmt.Errorf("the input is empty: there is nothing in %s", p.describeFiles())
	}
	if need.Form == input.AsTable {
		if err := p.planTable(settings, options); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func checkUsage(workers int, need input.Need, options Options) error {
	switch {
	case need.Form != input.AsLines && need.Form != input.AsTable:
		return fmt.Errorf("input cannot be read in the form %q; the forms are %s and %s", need.Form, input.AsLines, input.AsTable)
	case need.Label != "" && need.Label != input.Number && need.Label != input.Class:
		return fmt.Errorf("a label cannot be of the kind %q; the kinds are %s and %s", need.Label, input.Number, input.Class)
	case workers < 1:
		return usagef("--workers is %d; it must be at least 1", workers)
	case need.Form == input.AsLines && (options.Label != "" || len(options.Ignore) > 0):
		return usagef("this algorithm reads whole lines, not columns; leave out --label and --ignore")
	case need.Label == "" && options.Label != "":
		return usagef("this algorithm takes no label; to leave the column out, use --ignore %s", shellWord(options.Label))
	}
	return nil
}

// String describes the plan in one line.
func (p *Plan) String() string {
	var size int64
	for _, f := range p.Files {
		size += f.Size
	}
	line := plural(len(p.Files), "file") + ", " + describeSize(size)
	if p.Need.Form == input.AsTable {
		line += "; " + p.Layout.describe()
	}
	return line
}

// share returns what a worker reads.
func (p *Plan) share(worker int) ([]source.Piece, error) {
	if worker < 1 || worker > p.Workers {
		return nil, fmt.Errorf("there is no worker %d in a plan for %d", worker, p.Workers)
	}
	return source.Share(p.Files, worker, p.Workers), nil
}

func (p *Plan) describeFiles() string {
	if len(p.Files) == 1 {
		return p.Files[0].Name
	}
	return p.Files[0].Name + " or " + plural(len(p.Files)-1, "other file")
}

func (p *Plan) noRows() error {
	return errors.New("the input has no rows of data: there are none in " + p.describeFiles())
}
