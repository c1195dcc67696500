package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
)

// A layout is how a table is written, and what becomes of each column.
type layout struct {
	Dialect dialect.Dialect
	Header  bool
	// Columns are in the order of the first file.
	Columns []column
	// Orders has, for each file, the index in Columns of each of its own
	// columns, or nothing if they come in the same order.
	Orders [][]int
}

type column struct {
	Name string
	// Slot is the column's index among the features, or one of the constants below.
	Slot int
}

const (
	labelSlot   = -1
	ignoredSlot = -2
)

// column returns what a file has at an index.
func (l *layout) column(file, index int) column {
	if order := l.Orders[file]; len(order) > 0 {
		index = order[index]
	}
	return l.Columns[index]
}

// names returns the names of the columns whose slots pass the test.
func (l *layout) names(test func(slot int) bool) []string {
	var names []string
	for _, c := range l.Columns {
		if test(c.Slot) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (l *layout) features() []string { return l.names(func(slot int) bool { return slot >= 0 }) }

// label returns the name of the label column, or "" if there is none.
func (l *layout) label() string {
	return strings.Join(l.names(func(slot int) bool { return slot == labelSlot }), "")
}

func (l *layout) describe() string {
	header := "no header"
	if l.Header {
		header = "a header"
	}
	line := fmt.Sprintf("%v, %s; %s: %s", l.Dialect, header, plural(len(l.Columns), "column"), plural(len(l.features()), "feature"))
	if label := l.label(); label != "" {
		line += ", label " + l.refer(label)
	}
	if ignored := l.names(func(slot int) bool { return slot == ignoredSlot }); len(ignored) > 0 {
		line += fmt.Sprintf(", %d ignored", len(ignored))
	}
	return line
}

// refer returns the words for the column of the given name.
func (l *layout) refer(name string) string {
	if l.Header {
		name = excerpt(name)
	}
	return "column " + name
}

// planTable decides the layout, and moves each file's Start to its first row.
func (p *Plan) planTable(settings dialect.Settings, options Options) error {
	sample, err := dialect.NewSample(p.Files, settings)
	if err != nil {
		return err
	}
	l := &p.Layout
	first, header, err := p.readTops(sample)
	if err != nil {
		return err
	}
	l.Header, l.Columns = header != nil, make([]column, sample.Width)
	for i := range l.Columns {
		if l.Columns[i].Name = strconv.Itoa(i + 1); l.Header {
			l.Columns[i].Name = header[i]
		}
	}
	if err := l.assignSlots(p.Need.Label != "", options); err != nil {
		return fmt.Errorf("%s: %w", first, err)
	}
	err = sample.DecideMark(func(file, index int) bool { return l.column(file, index).Slot != ignoredSlot })
	l.Dialect = sample.Dialect
	return err
}

// readTops fills in each file's Start and order. It returns the name and the
// header of the first file that is not blank.
func (p *Plan) readTops(sample *dialect.Sample) (first string, header []string, err error) {
	p.Layout.Orders = make([][]int, len(p.Files))
	for i := range p.Files {
		file := &p.Files[i]
		top, err := sample.Top(i)
		if err != nil {
			return "", nil, err
		}
		file.Start = top.Start
		switch {
		case top.Blank:
		case first == "":
			first, header = file.Name, top.Names
		case header == nil && top.Names != nil:
			return "", nil, fmt.Errorf("%s has a header and %s has none; give every file a header, or none", file.Name, first)
		case header != nil && top.Names == nil:
			return "", nil, fmt.Errorf("%s does not start with a header of %s, as %s does; give every file the same columns and separator, and a header",
				file.Name, plural(len(header), "column"), first)
		default:
			if p.Layout.Orders[i], err = matchHeader(header, top.Names); err != nil {
				return "", nil, fmt.Errorf("the header of %s differs from that of %s: %w", file.Name, first, err)
			}
		}
	}
	if first == "" {
		return "", nil, p.noRows()
	}
	return first, header, nil
}

// matchHeader returns the index in want of each of the names, or nil if they
// are in the same order.
func matchHeader(want, names []string) ([]int, error) {
	if slices.Equal(want, names) {
		return nil, nil
	}
	index := newNameIndex(want)
	order, taken := make([]int, len(names)), make([]bool, len(want))
	for i, name := range names {
		matches := index.find(name)
		if len(matches) == 0 {
			return nil, fmt.Errorf("its column %d, %s, is not among %s; give every file the same columns", i+1, excerpt(name), listNames(want))
		}
		if len(matches) > 1 || taken[matches[0]] {
			return nil, fmt.Errorf("more than one column is called %s; give each its own name", excerpt(name))
		}
		order[i], taken[matches[0]] = matches[0], true
	}
	return order, nil
}
