package plugins

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guagua-go/guagua/plugins/store"
	"github.com/guagua-go/guagua/plugins/suggest"
)

// A Registry finds plugins by name, in any case. The zero value is empty.
type Registry struct {
	all    []Plugin
	byName map[string]int
}

// Add checks and registers plugins. No two may share a name.
func (r *Registry) Add(plugins ...Plugin) error {
	if r.byName == nil {
		r.byName = map[string]int{}
	}
	for _, p := range plugins {
		if err := p.Check(); err != nil {
			return err
		}
		for _, name := range p.names() {
			if _, taken := r.byName[name]; taken {
				return fmt.Errorf("two plugins are named %s: rename one", name)
			}
		}
		for _, name := range p.names() {
			r.byName[name] = len(r.all)
		}
		r.all = append(r.all, p)
	}
	return nil
}

// All returns the plugins in the order in which they were added.
func (r *Registry) All() []Plugin { return slices.Clone(r.all) }

// Find returns the plugin with a name or alias.
func (r *Registry) Find(name string) (Plugin, error) {
	if i, ok := r.byName[strings.ToLower(name)]; ok {
		return r.all[i], nil
	}
	var known []string
	for _, p := range r.all {
		known = append(append(known, p.Name), p.Aliases...)
	}
	return Plugin{}, fmt.Errorf("no plugin is named %q: %s", name, suggest.Hint(name, known, "`guagua plugins` lists them"))
}

func (p Plugin) names() []string {
	names := []string{strings.ToLower(p.Name)}
	for _, alias := range p.Aliases {
		alias = strings.ToLower(alias)
		names = append(names, alias, alias[strings.LastIndex(alias, ".")+1:])
	}
	return names
}

// Check reports what is wrong with p's declaration.
func (p Plugin) Check() error {
	if p.Name == "" || strings.ContainsFunc(p.Name, notInName) {
		return fmt.Errorf("%q cannot name a plugin: use letters, digits, - and _", p.Name)
	}
	var errs []error
	if len(p.Kinds()) == 0 {
		errs = append(errs, errors.New("it is of no kind: give it a worker, a master or another constructor"))
	}
	if p.Iterations < 0 {
		errs = append(errs, errors.New("its iteration limit is negative"))
	}
	errs = append(errs, p.Input.Check())
	for _, option := range p.Options {
		spec := option.Declared()
		if _, err := spec.Parse(spec.Default); err != nil {
			errs = append(errs, fmt.Errorf("the default of %s: %w", spec.Key, err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("plugin %s: %w", p.Name, err)
	}
	return nil
}

func notInName(r rune) bool {
	return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_')
}

// Files returns the store of every path, given the plugins that may serve one.
func Files(among []Plugin, settings Settings) store.Store {
	return store.NewRouter(func(scheme string) (store.Store, error) {
		for _, p := range among {
			if p.Store != nil && slices.Contains(p.names(), scheme) {
				return p.Store(settings)
			}
		}
		return nil, fmt.Errorf("no store serves %s://: `guagua plugins` lists the stores", scheme)
	})
}
