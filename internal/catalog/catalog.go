// Package catalog finds a job's plugins by name or by path: those compiled in,
// WASM modules, and Go libraries.
package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/wasmhost"
)

// A Describer gets a module's manifest, which means running its code.
type Describer func(wasmhost.Module) ([]byte, error)

// A Catalog is the plugins that one job or command can use.
type Catalog struct {
	describe Describer
	named    plugins.Registry
	homes    map[string]*File // of the named plugins that are not compiled in
	opened   []*File
}

// New returns a catalog of the plugins that are compiled in.
func New(compiled []plugins.Plugin, describe Describer) (*Catalog, error) {
	c := &Catalog{describe: describe, homes: map[string]*File{}}
	return c, c.named.Add(compiled...)
}

// Add makes the plugins in a file, or in a folder of files, known by name.
func (c *Catalog) Add(path string) error {
	paths, err := expand(path)
	if err != nil {
		return err
	}
	for _, path := range paths {
		file, err := c.open(path)
		if err != nil {
			return err
		}
		for _, p := range file.plugins {
			if c.homes[p.Name] == file {
				continue
			}
			if err := c.named.Add(p); err != nil {
				return fmt.Errorf("%s: %w, or name the file itself where the plugin is wanted", path, err)
			}
			c.homes[p.Name] = file
		}
	}
	return nil
}

func expand(path string) ([]string, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}, nil // not a folder: opening it will tell what it is
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && hasPluginExtension(name) {
			paths = append(paths, filepath.Join(path, name))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("the folder %s holds no .wasm or .so file", path)
	}
	return paths, nil
}

// Named returns the plugins that are known by name.
func (c *Catalog) Named() []plugins.Plugin { return c.named.All() }

// Options returns the options of every plugin seen so far, first those of the
// files that were opened last.
func (c *Catalog) Options() []plugins.Spec {
	var all []plugins.Plugin
	for _, file := range slices.Backward(c.opened) {
		all = append(all, file.plugins...)
	}
	all = append(all, c.named.All()...)
	all = append(all, plugins.Plugin{Options: wasmhost.Options})

	var specs []plugins.Spec
	seen := map[string]bool{}
	for _, p := range all {
		for _, option := range p.Options {
			if spec := option.Declared(); !seen[spec.Key] {
				seen[spec.Key] = true
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

// Lookup returns what a reference stands for: a plugin's name, the path of a
// file, which may hold several, or FILE#NAME for one of them.
func (c *Catalog) Lookup(reference string) ([]Found, error) {
	if !IsPath(reference) {
		p, err := c.named.Find(reference)
		return []Found{{p, c.homes[p.Name]}}, err
	}
	path, name := cutName(reference)
	file, err := c.open(path)
	if err != nil {
		return nil, err
	}
	var found []Found
	for _, p := range file.plugins {
		if name == "" || strings.EqualFold(name, p.Name) {
			found = append(found, Found{p, file})
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s holds no plugin named %s, only %s", path, name, names(file.plugins))
	}
	return found, nil
}

// Find returns the one plugin of some kinds that a reference stands for.
func (c *Catalog) Find(reference string, kinds ...plugins.Kind) (Found, error) {
	candidates, err := c.Lookup(reference)
	if err != nil {
		return Found{}, err
	}
	var fitting []plugins.Plugin
	var found Found
	for _, candidate := range candidates {
		if slices.ContainsFunc(kinds, candidate.Is) {
			found, fitting = candidate, append(fitting, candidate.Plugin)
		}
	}
	switch len(fitting) {
	case 0:
		return Found{}, fmt.Errorf("%s is no %s: `guagua plugins %s` says what it is", reference, kinds[0], reference)
	case 1:
		return found, nil
	}
	return Found{}, fmt.Errorf("%s holds more than one %s (%s): choose as in %s#%s",
		reference, kinds[0], names(fitting), reference, fitting[0].Name)
}

// Found is a plugin and the file that holds it, nil if it is compiled in.
type Found struct {
	plugins.Plugin
	File *File
}

// Is reports whether the plugin can be of a kind.
func (f Found) Is(kind plugins.Kind) bool { return slices.Contains(f.Kinds(), kind) }

// Ref returns what a task needs to find the same plugin.
func (f Found) Ref() Ref {
	if f.File == nil {
		return Ref{Name: f.Name}
	}
	return Ref{Name: f.Name, File: f.File.SHA256}
}

func names(all []plugins.Plugin) string {
	var names []string
	for _, p := range all {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}
