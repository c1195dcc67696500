package text

import "strings"

// A wordIndex finds the categories or classes that training has seen.
type wordIndex struct {
	exact map[string]int
	// loose is by looseName, and has -1 where several words share one.
	loose map[string]int
}

func newWordIndex(names []string) wordIndex {
	x := wordIndex{make(map[string]int, len(names)), make(map[string]int, len(names))}
	for i, name := range names {
		key := looseName(name)
		if _, taken := x.loose[key]; taken {
			x.loose[key] = -1
		} else {
			x.loose[key] = i
		}
		x.exact[name] = i
	}
	return x
}

// find returns the index of the word that is spelt as name or, failing that, of
// the only one that is spelt much like it. Otherwise it returns -1.
func (x wordIndex) find(name string) int {
	if i, found := x.exact[name]; found {
		return i
	}
	if i, found := x.loose[looseName(name)]; found {
		return i
	}
	return -1
}

// looseName drops what programs differ in when they write the same value: the
// case, as in True and true, and the ".0" of a whole number.
func looseName(name string) string {
	if whole, cut := strings.CutSuffix(name, ".0"); cut && strings.Trim(whole, "-0123456789") == "" {
		return whole
	}
	return fold(name)
}

// indicesIn returns the index in a list of each name, or -1.
func indicesIn(list, names []string) []int {
	index, indices := newWordIndex(list), make([]int, len(names))
	for i, name := range names {
		indices[i] = index.find(name)
	}
	return indices
}
