// Package jsonl is the format of JSON Lines: a row on each line, as an object.
package jsonl

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input/format"
)

var (
	lateKeys = plugins.List("jsonl.late.keys", "", "Keys that are columns although the first lines lack them.")
	skipKeys = plugins.List("jsonl.skip.keys", "", "Keys to pass over, whatever they hold.")
)

// Plugin is the jsonl format.
var Plugin = plugins.Plugin{
	Name:    "jsonl",
	Summary: "Reads a JSON object on each line as a row of a table.",
	Aliases: []string{"ndjson"},
	Options: []plugins.Option{lateKeys, skipKeys},
	Format: func(settings plugins.Settings) (format.Format, error) {
		return format.Format{
			Extensions: []string{".jsonl", ".ndjson", ".json"},
			Recognise:  recognise,
			Fields:     fields{late: lateKeys.Get(settings), skip: skipKeys.Get(settings)},
		}, nil
	},
}

// recognise also takes an array of objects, so that it is refused as one.
func recognise(head []byte) bool {
	head = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(head), []byte("[")))
	head, isObject := bytes.CutPrefix(head, []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimSpace(head), []byte(`"`))
}

type fields struct{ late, skip []string }

// Names puts each new key just before the known one that follows it in its line.
// So a label that is written last stays last, whatever the first line lacks.
func (f fields) Names(lines [][]byte) []string {
	var names, inLine []string
	valued := map[string]bool{}
	p := parser{skip: f.skip, visit: func(key, value []byte) error {
		inLine = append(inLine, string(key))
		valued[string(key)] = valued[string(key)] || value != nil
		return nil
	}}
	for _, line := range lines {
		inLine = inLine[:0]
		// The keys up to a fault count, so that a splitter gets as far as the fault.
		_ = p.parse(line)
		names = merge(names, inLine)
	}
	// A null that stands for an object or a list is no column of its own.
	parents := map[string]bool{}
	for _, name := range names {
		for i, c := range name {
			if c == '.' {
				parents[name[:i]] = true
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return parents[name] && !valued[name] })
	late := slices.DeleteFunc(merge(nil, f.late), func(key string) bool { return slices.Contains(names, key) })
	return append(late, names...)
}

// merge adds to known the keys of a line that it lacks.
func merge(known, line []string) (merged []string) {
	before := make(map[string][]string, len(known))
	for _, key := range known {
		before[key] = nil
	}
	var fresh []string
	seen := map[string]bool{}
	for _, key := range line {
		if _, isKnown := before[key]; isKnown && !seen[key] {
			before[key], fresh = fresh, nil
		} else if !seen[key] {
			fresh = append(fresh, key)
		}
		seen[key] = true
	}
	for _, key := range known {
		merged = append(append(merged, before[key]...), key)
	}
	return append(merged, fresh...)
}

func (f fields) Splitter(names []string) format.Splitter {
	s := &splitter{names: names, columns: make(map[string]int, len(names))}
	for i, name := range names {
		s.columns[name] = i
	}
	p := parser{skip: f.skip, visit: s.set}
	return func(line []byte, cells [][]byte) error {
		s.cells, s.next = cells, 0
		return p.parse(line)
	}
}

type splitter struct {
	names   []string
	columns map[string]int
	cells   [][]byte
	// next is the likeliest column, as keys mostly keep their order.
	next int
}

func (s *splitter) set(key, value []byte) error {
	column, known := s.next, true
	if column >= len(s.names) || s.names[column] != string(key) {
		column, known = s.columns[string(key)]
	}
	switch {
	case !known && value == nil:
		return nil
	case !known:
		return fmt.Errorf("the key %.80q is not in the first lines, which decide the columns: add it to %s, or to %s", key, lateKeys.Key, skipKeys.Key)
	case s.cells[column] != nil:
		return fmt.Errorf("the key %.80q comes twice: remove one", key)
	}
	s.cells[column], s.next = value, column+1
	return nil
}
