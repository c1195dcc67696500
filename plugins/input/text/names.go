package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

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
