package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/guagua-go/guagua/plugins/suggest"
)

// checkUnknown reports an undeclared key that is a mistake, rather than one
// that belongs to Hadoop or to the user.
func (c *catalogue) checkUnknown(key string) error {
	const unknown = "there is no such setting; "
	if strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("the key %q holds an invisible character, such as a no-break space: type it afresh", key)
	}
	if meant, ok := c.rephrased(key); ok {
		return errors.New(unknown + "did you mean " + meant + "?")
	}
	if c.owns(key) || slices.ContainsFunc(c.spellings, func(known string) bool { return nearMiss(key, known) }) {
		return errors.New(unknown + suggest.Hint(key, c.spellings, "`guagua config` lists them"))
	}
	return nil
}

// owns reports whether key lies in the namespace of the runtime or a plugin.
func (c *catalogue) owns(key string) bool {
	namespace, _, _ := strings.Cut(key, ".")
	return slices.ContainsFunc(c.declarations, func(d *declaration) bool {
		owned, _, _ := strings.Cut(d.Key, ".")
		return d.source != fromJava && strings.EqualFold(namespace, owned)
	})
}

// rephrased returns the key that has the same letters as the given one, or
// that it names without its namespace or by its flag.
func (c *catalogue) rephrased(key string) (meant string, ok bool) {
	given := strings.TrimPrefix(letters(key), "guagua")
	for _, d := range c.declarations {
		_, name, _ := strings.Cut(d.Key, ".")
		names := []string{letters(d.Key), letters(name), letters(strings.TrimPrefix(name, "data."))}
		if d.source != fromJava && given != "" && slices.Contains(names, given) {
			return d.Key, true
		}
	}
	meant, ok = map[string]string{
		"workers": Workers.Key, "iterations": Iterations.Key,
	}[given]
	return meant, ok
}

// letters drops what people vary in a key: case and punctuation.
func letters(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// nearMiss judges the namespace and the name apart, as a whole key is too
// easily near another: my.seed is two edits from nn.seed.
func nearMiss(key, known string) bool {
	namespace, name, _ := strings.Cut(key, ".")
	knownNamespace, knownName, _ := strings.Cut(known, ".")
	return slip(namespace, knownNamespace) && slip(name, knownName)
}

// slip reports whether word is within an edit or two of known, and fewer if
// known is short.
func slip(word, known string) bool {
	edits := min(len(known)/3, 2)
	return len(word) <= len(known)+edits &&
		levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(known)) <= edits
}
