package settings

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/guagua-go/guagua/plugins"
)

// Aliases can make a small document huge or endless, so reading one is bounded
// by its depth and by the bytes that it expands to.
const (
	maxDepth     = 100
	maxExpansion = 4 * maxFileSize
	nodeCost     = 32 // what a node counts for, besides its text
)

// parseYAML reads one map. Nested maps give dotted keys, sequences give lists,
// and scalars stay as written. A null sets nothing.
func parseYAML(text string) ([]property, error) {
	d := yaml.NewDecoder(strings.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		if err := d.Decode(&document); err == io.EOF {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%w (common causes: a tab or no-break space in the layout, or an unquoted value with a colon or a leading symbol)", err)
		}
		if isNull(document.Content[0]) {
			continue
		}
		if root != nil {
			return nil, fmt.Errorf("line %d: a second document starts: keep one in each file", document.Line)
		}
		root = document.Content[0]
	}
	if root == nil {
		return nil, nil
	}
	f := flattener{lines: map[string]int{}}
	err := f.addMap("", root, 0)
	return f.properties, err
}

// A flattener turns nested maps into properties.
type flattener struct {
	properties []property
	lines      map[string]int // where each key was set
	expansion  int
}

// A pair is an entry of a map.
type pair struct {
	name  string
	line  int
	value *yaml.Node
}

func (f *flattener) addMap(prefix string, n *yaml.Node, depth int) error {
	pairs, err := f.pairs(n, depth)
	if err != nil {
		return err
	}
	for _, p := range pairs {
		key := prefix + p.name
		if err := f.count(p.line, key); err != nil {
			return err
		}
		if p.value.Kind == yaml.MappingNode {
			err = f.addMap(key+".", p.value, depth+1)
		} else if !isNull(p.value) {
			err = f.addValue(key, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) addValue(key string, p pair) error {
	if first, taken := f.lines[key]; taken {
		return duplicate(key, first, p.line)
	}
	f.lines[key] = p.line
	var texts []string
	for _, item := range items(p.value) {
		if item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: the list %s holds a list or a map: write plain values, in quotes if they have a colon", item.Line, key)
		}
		if err := f.count(p.line, item.Value); err != nil {
			return err
		}
		texts = append(texts, item.Value)
	}
	text := p.value.Value
	if p.value.Kind == yaml.SequenceNode {
		text = plugins.JoinList(texts)
	}
	f.properties = append(f.properties, property{key: key, text: text, line: p.line})
	return nil
}

// pairs returns a map's entries, after those that it merges in with <<.
func (f *flattener) pairs(n *yaml.Node, depth int) ([]pair, error) {
	if n.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: this is not a map: write `key: value`, with a space after the colon", n.Line)
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d: maps nest more than %d deep, or an anchor contains itself", n.Line, maxDepth)
	}
	var own []pair
	var bases []*yaml.Node
	lines := map[string]int{}
	for entry := range slices.Chunk(n.Content, 2) {
		name, line, value := followAlias(entry[0]), entry[0].Line, followAlias(entry[1])
		if name.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key is a list or a map: write plain text, in quotes if it starts with [ or {", line)
		}
		if first, taken := lines[name.Value]; taken {
			return nil, duplicate(name.Value, first, line)
		}
		lines[name.Value] = line
		if name.ShortTag() == "!!merge" {
			bases = items(value)
		} else {
			own = append(own, pair{name.Value, line, value})
		}
	}
	merged, err := f.merge(bases, lines, depth+1)
	return append(merged, own...), err
}

// merge returns the entries of bases whose names are not yet taken.
func (f *flattener) merge(bases []*yaml.Node, taken map[string]int, depth int) (merged []pair, err error) {
	for _, base := range bases {
		pairs, err := f.pairs(base, depth)
		if err == nil {
			err = f.count(base.Line, "")
		}
		if err != nil {
			return nil, err
		}
		for _, p := range pairs {
			if err := f.count(p.line, p.name); err != nil {
				return nil, err
			}
			if _, ok := taken[p.name]; !ok {
				taken[p.name] = p.line
				merged = append(merged, p)
			}
		}
	}
	return merged, nil
}

// count adds a node with the given text to the document's expansion.
func (f *flattener) count(line int, text string) error {
	if f.expansion += nodeCost + len(text); f.expansion > maxExpansion {
		return fmt.Errorf("line %d: the document expands past the limit of %d MiB: use fewer aliases or shorter lists", line, maxExpansion>>20)
	}
	return nil
}

// items returns the items of a sequence, or else n alone.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = followAlias(item)
	}
	return items
}

func followAlias(n *yaml.Node) *yaml.Node {
	return cmp.Or(n.Alias, n)
}

func isNull(n *yaml.Node) bool {
	return n.ShortTag() == "!!null"
}

func duplicate(key string, first, second int) error {
	return fmt.Errorf("line %d: %s is already given on line %d: keep one", second, key, first)
}
