package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/wasmhost"
)

const (
	moduleExtension  = ".wasm"
	libraryExtension = ".so"
	pinMark          = "@sha256:"
	maxFileSize      = 256 << 20
)

// A File is a module or a library, as the supervisor hands it to tasks.
type File struct {
	Path   string
	SHA256 string
	// Module is nil for a Go library, which tasks open by its path.
	Module *wasmhost.Module

	plugins []plugins.Plugin
}

// IsPath reports whether a reference to a plugin is a path and not a name.
func IsPath(reference string) bool {
	path, _ := cutName(reference)
	return strings.ContainsRune(path, filepath.Separator) || strings.Contains(path, pinMark) || hasPluginExtension(path)
}

func hasPluginExtension(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == moduleExtension || extension == libraryExtension
}

var nameSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#[\w-]+$`) })

// cutName splits FILE#NAME.
func cutName(reference string) (path, name string) {
	suffix := nameSuffix().FindString(reference)
	return strings.TrimSuffix(reference, suffix), strings.TrimPrefix(suffix, "#")
}

// open reads a file, given as PATH or PATH@sha256:HEX, and finds its plugins.
func (c *Catalog) open(pinned string) (*File, error) {
	path, pin, hasPin := strings.Cut(pinned, pinMark)
	file, err := c.read(path)
	if err != nil {
		return nil, err
	}
	if hasPin && !strings.EqualFold(pin, file.SHA256) {
		return nil, fmt.Errorf("%s is not the file that was pinned: its sha256 is %s, not %s", path, file.SHA256, pin)
	}
	for _, known := range c.opened {
		if known.SHA256 == file.SHA256 {
			return known, nil
		}
	}
	if file.Module != nil && file.Module.Manifest == nil {
		if file.Module.Manifest, err = c.describe(*file.Module); err != nil {
			return nil, err
		}
	}
	if err := file.load(); err != nil {
		return nil, err
	}
	c.opened = append(c.opened, file)
	return file, nil
}

func (c *Catalog) read(path string) (*File, error) {
	for _, known := range c.opened {
		if known.Path == path {
			return known, nil
		}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the plugin: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file: name a .wasm module, or give a folder of them to --plugin", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a plugin", path, maxFileSize>>20)
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plugin: %w", err)
	}
	if strings.EqualFold(filepath.Ext(path), libraryExtension) {
		return &File{Path: path, SHA256: hash(code)}, nil
	}
	module, err := wasmhost.Load(path, code)
	return &File{Path: path, SHA256: module.SHA256, Module: &module}, err
}

func (f *File) load() (err error) {
	if f.Module != nil {
		f.plugins, err = f.Module.Plugins()
	} else {
		f.plugins, err = openLibrary(f.Path, f.SHA256)
	}
	return err
}

// A Ref names a plugin between processes.
type Ref struct {
	Name string
	// File is the hash of the file that holds it, or empty if it is compiled in.
	File string
}

// Resolve returns the plugin that r names, in a task.
func (r Ref) Resolve(compiled []plugins.Plugin, files []File) (plugins.Plugin, error) {
	among := compiled
	for _, file := range files {
		if file.SHA256 == r.File {
			if err := file.load(); err != nil {
				return plugins.Plugin{}, err
			}
			among = file.plugins
		}
	}
	for _, p := range among {
		if p.Name == r.Name {
			return p, nil
		}
	}
	return plugins.Plugin{}, fmt.Errorf("this task's binary has no plugin %s: every task needs the job's own binary, which must give its plugins to guagua.ServeTask too", r.Name)
}
