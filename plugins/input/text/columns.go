package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// assignSlots makes each column a feature, the label or ignored.
func (l *layout) assignSlots(labelled bool, options Options) error {
	index := newNameIndex(l.names(func(int) bool { return true }))
	for _, name := range options.Ignore {
		matches, err := l.lookUp(index, "--ignore", name)
		if err != nil {
			return err
		}
		for _, i := range matches {
			l.Columns[i].Slot = ignoredSlot
		}
	}
	if labelled {
		if err := l.assignLabel(index, options.Label); err != nil {
			return err
		}
	}
	features := 0
	for i := range l.Columns {
		c := &l.Columns[i]
		if c.Name == "" && c.Slot != ignoredSlot {
			return fmt.Errorf("column %d has no name in the header, like the row numbers that pandas and R write; leave it out with --ignore %[1]d, or name it", i+1)
		}
		if c.Slot >= 0 {
			c.Slot = features
			features++
		}
	}
	switch {
	case features > 0:
		return nil
	case len(options.Ignore) > 0:
		return usagef("--ignore leaves no column to be a feature")
	}
	return errors.New("there is only one column, so none is left to be a feature; if there are more, set guagua.data.separator")
}

func (l *layout) assignLabel(index nameIndex, name string) error {
	if name == "" {
		for i, c := range slices.Backward(l.Columns) {
			if c.Slot != ignoredSlot {
				l.Columns[i].Slot = labelSlot
				break
			}
		}
		return nil
	}
	matches, err := l.lookUp(index, "--label", name)
	switch {
	case err != nil:
		return err
	case len(matches) > 1:
		return usagef("--label %s fits both column %d and column %d; give its number", shellWord(name), matches[0]+1, matches[1]+1)
	case l.Columns[matches[0]].Slot == ignoredSlot:
		return usagef("--label %s is also in --ignore; take it out of one", shellWord(name))
	}
	l.Columns[matches[0]].Slot = labelSlot
	return nil
}

// lookUp returns the columns that a flag's value names or numbers.
func (l *layout) lookUp(index nameIndex, flag, name string) ([]int, error) {
	name = strings.TrimSpace(name)
	if matches := index.find(name); len(matches) > 0 {
		return matches, nil
	}
	n, err := strconv.Atoi(name)
	switch {
	case err == nil && 1 <= n && n <= len(l.Columns):
		return []int{n - 1}, nil
	case err == nil:
		return nil, usagef("%s %d is not a column; they are numbered from 1 to %d", flag, n, len(l.Columns))
	case !l.Header:
		return nil, usagef("%s %s is not a column, since no header was found; give a number from 1 to %d, or set guagua.data.header=true",
			flag, excerpt(name), len(l.Columns))
	}
	if near, ok := index.nearest(name); ok {
		return nil, usagef("%s %s is not a column; did you mean %s?", flag, excerpt(name), excerpt(near))
	}
	return nil, usagef("%s %s is not a column; the columns are %s", flag, excerpt(name), listNames(index.names))
}

// A nameIndex finds columns by name.
type nameIndex struct {
	names  []string
	folded map[string][]int
}

func newNameIndex(names []string) nameIndex {
	index := nameIndex{names, make(map[string][]int, len(names))}
	for i, name := range names {
		index.folded[fold(name)] = append(index.folded[fold(name)], i)
	}
	return index
}

// fold goes through upper case so that letters with two lower cases, such as σ and ς, meet.
func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// find returns the columns spelt exactly as name or, failing that, in another case.
func (x nameIndex) find(name string) []int {
	matches := x.folded[fold(name)]
	exact := slices.DeleteFunc(slices.Clone(matches), func(i int) bool { return x.names[i] != name })
	if len(exact) > 0 {
		return exact
	}
	return matches
}

// nearest returns the name that is most like the given one, and whether it is close.
func (x nameIndex) nearest(name string) (string, bool) {
	distance := func(other string) int { return levenshtein.ComputeDistance(fold(name), fold(other)) }
	near := slices.MinFunc(x.names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return near, distance(near) <= (len(name)+1)/2
}
