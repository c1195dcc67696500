package store

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/guagua-go/guagua/plugins/atomicfile"
)

// Local is this machine's file system. It follows links.
type Local struct{}

// Stat implements Store.
func (Local) Stat(path string) (Info, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Info{}, err
	}
	return Info{Path: path, Size: info.Size(), Modified: info.ModTime(), Type: info.Mode().Type()}, nil
}

// List implements Store. A link that leads nowhere is listed as a link.
func (l Local) List(folder string) ([]Info, error) {
	entries, err := os.ReadDir(folder)
	infos := make([]Info, len(entries))
	for i, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := l.Stat(path); err == nil {
			infos[i] = info
		} else {
			infos[i] = Info{Path: path, Type: fs.ModeSymlink}
		}
	}
	return infos, err
}

// Open implements Store.
func (Local) Open(path string) (File, error) { return os.Open(path) }

// Write implements Store.
func (Local) Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	searchable := perm | perm&0o444>>2
	if err := os.MkdirAll(filepath.Dir(path), searchable); err != nil {
		return err
	}
	return atomicfile.Write(path, perm, fill)
}

// Remove implements Store.
func (Local) Remove(path string) error { return os.Remove(path) }

// Mkdir implements Tree.
func (Local) Mkdir(path string, perm fs.FileMode) error { return os.Mkdir(path, perm) }

// Replace implements Tree.
func (Local) Replace(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	return atomicfile.Write(path, perm, fill)
}

// Rename implements Tree.
func (Local) Rename(from, to string) error { return atomicfile.Rename(from, to) }

// RemoveAll implements Tree.
func (Local) RemoveAll(path string) error { return os.RemoveAll(path) }

// Sweep implements Tree.
func (Local) Sweep(folder string) error { return atomicfile.Sweep(folder) }
