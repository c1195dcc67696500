// Package settings gathers a job's flat keys from files, definitions and flags,
// checks them against their declarations, and remembers where each was set.
package settings

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/store"
)

// The origins of a value that was not set, and of one that Define set.
const (
	Default = "default"
	Defined = "-D"
)

// A Set is the settings given so far. Its zero value is empty. A later call
// wins over an earlier one, whichever spelling of a key each used.
type Set struct {
	given []setting
	files []string
}

// A setting is one value as it was given.
type setting struct {
	key, text, origin string
	inFile            bool
	final             bool // files cannot change it
}

// Put sets key. The origin, such as a flag, appears in messages.
func (s *Set) Put(key, text, origin string) {
	s.given = append(s.given, setting{key: key, text: text, origin: origin})
}

// Define sets the key=value of a -D flag, cut at the first equals sign.
func (s *Set) Define(pair string) error {
	key, text, ok := strings.Cut(pair, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return fmt.Errorf("-D %q: write -D key=value, with no spaces around the =", pair)
	}
	s.Put(key, text, Defined)
	return nil
}

// Files returns the paths of the files that were loaded.
func (s *Set) Files() []string { return slices.Clone(s.files) }

// Defines returns the keys in force that -D has set, apart from the runtime's
// and Java's.
func (s *Set) Defines(options []plugins.Spec) (keys []string) {
	c := newCatalogue(options)
	inForce, _ := s.merge(c)
	for key, g := range inForce {
		if d := c.bySpelling[key]; g.origin == Defined && (d == nil || d.source == fromPlugin) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// MakeAbsolute ties the local paths that these keys hold to the working folder.
func (s *Set) MakeAbsolute(keys ...plugins.Key[string]) (err error) {
	for i, g := range s.given {
		if g.text != "" && store.Scheme(g.text) == "" && slices.ContainsFunc(keys, func(k plugins.Key[string]) bool { return k.Key == g.key }) {
			if s.given[i].text, err = filepath.Abs(g.text); err != nil {
				return err
			}
		}
	}
	return nil
}

// Own returns the runtime's keys that were set, checked. It passes over all
// other keys, even misspelt ones, as they cannot be judged without the plugins.
func (s *Set) Own() (plugins.Settings, error) {
	c := newCatalogue(nil)
	var own Set
	for _, g := range s.given {
		if c.bySpelling[g.key] != nil {
			own.given = append(own.given, g)
		}
	}
	values, _, err := own.resolve(c)
	return values, err
}

// Resolve checks every value in force against the runtime's keys and the given
// options, of which the first to declare a key wins. It returns what was set,
// foreign keys included, under canonical keys, and a line for each setting that
// has no effect. Its error lists all faults.
func (s *Set) Resolve(options []plugins.Spec) (values plugins.Settings, notices []string, err error) {
	return s.resolve(newCatalogue(options))
}

func (s *Set) resolve(c *catalogue) (plugins.Settings, []string, error) {
	inForce, notices := s.merge(c)
	values := plugins.Settings{}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(inForce)) {
		g := inForce[key]
		values[key] = g.text
		if err := c.check(g.key, g.text); err != nil {
			faults = append(faults, fmt.Errorf("%s (%s): %w", g.key, g.origin, err))
		} else if d := c.bySpelling[key]; d != nil && d.source == fromJava {
			notices = append(notices, g.withoutEffect(d.Summary))
		}
	}
	if len(faults) > 0 {
		return nil, notices, errors.Join(faults...)
	}
	return values, notices, nil
}

// Origin returns where one of the runtime's keys was set, or "default".
func (s *Set) Origin(key string) string {
	inForce, _ := s.merge(newCatalogue(nil))
	if g, ok := inForce[key]; ok {
		return g.origin
	}
	return Default
}

// merge returns the settings in force by canonical key, and a notice for each
// that a final value blocked.
func (s *Set) merge(c *catalogue) (inForce map[string]setting, notices []string) {
	inForce = map[string]setting{}
	finals := map[string]setting{}
	for _, g := range s.given {
		key := c.canonical(g.key)
		if final, blocked := finals[key]; blocked && g.inFile {
			if g.text != final.text {
				notices = append(notices, g.withoutEffect("it is final in "+final.origin+"; use -D to override that"))
			}
			continue
		}
		if d, earlier := c.bySpelling[key], inForce[key]; d != nil && d.Type == plugins.TypeList && earlier.origin == Defined && g.origin == Defined {
			notices = append(notices, earlier.withoutEffect("a later -D replaces "+earlier.text+"; write one list, with commas"))
		}
		if g.final {
			finals[key] = g
		}
		inForce[key] = g
		if meansDefault(key, g.text) {
			delete(inForce, key)
		}
	}
	return inForce, notices
}

func (g setting) withoutEffect(reason string) string {
	return fmt.Sprintf("%s (%s) has no effect: %s", g.key, g.origin, reason)
}
