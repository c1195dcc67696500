package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/guagua-go/guagua/plugins"
)

// An Entry is a key, its value and where that was set.
type Entry struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

// List returns every key that takes effect, set or not, and whatever else was
// set, sorted by key. Texts that look like secrets are masked.
func (s *Set) List(options []plugins.Spec) []Entry {
	c := newCatalogue(options)
	inForce, _ := s.merge(c)
	var entries []Entry
	for _, d := range c.declarations {
		if _, set := inForce[d.Key]; !set && d.source != fromJava {
			entries = append(entries, Entry{d.Key, d.Default, Default})
		}
	}
	for key, g := range inForce {
		if d := c.bySpelling[key]; (d == nil || d.Type == plugins.TypeText) && looksSecret(key) {
			g.text = "********"
		}
		entries = append(entries, Entry{key, g.text, g.origin})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
	return entries
}

func looksSecret(key string) bool {
	words := []string{"password", "passwd", "secret", "token", "credential", "accesskey", "accountkey", "apikey", "privatekey"}
	key = letters(key)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}
