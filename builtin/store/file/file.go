// Package file serves file:// URLs.
package file

import (
	"errors"
	"io"
	"io/fs"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/store"
)

// Plugin is the store.
var Plugin = plugins.Plugin{
	Name:    "file",
	Summary: "This machine's files, as file:///PATH. A path without a scheme means the same.",
	Store:   func(plugins.Settings) (store.Store, error) { return urls{}, nil },
}

// urls is store.Local under other names.
type urls struct{}

var (
	_     store.Tree = urls{}
	local store.Local
)

// at calls f with the local path of a URL.
func at(url string, f func(path string) error) error {
	path, ok := store.LocalPath(url)
	if !ok {
		return &fs.PathError{Op: "open", Path: url, Err: errors.New("write file:///PATH, with three slashes and no host")}
	}
	return f(path)
}

func (urls) Stat(url string) (info store.Info, err error) {
	err = at(url, func(path string) error {
		info, err = local.Stat(path)
		return err
	})
	info.Path = url
	return info, err
}

func (urls) List(url string) (infos []store.Info, err error) {
	err = at(url, func(path string) error {
		infos, err = local.List(path)
		return err
	})
	for i, info := range infos {
		infos[i].Path = store.Join(url, store.Base(info.Path))
	}
	return infos, err
}

func (urls) Open(url string) (file store.File, err error) {
	err = at(url, func(path string) error {
		file, err = local.Open(path)
		return err
	})
	return file, err
}

func (urls) Write(url string, perm fs.FileMode, fill func(io.Writer) error) error {
	return at(url, func(path string) error { return local.Write(path, perm, fill) })
}

func (urls) Replace(url string, perm fs.FileMode, fill func(io.Writer) error) error {
	return at(url, func(path string) error { return local.Replace(path, perm, fill) })
}

func (urls) Mkdir(url string, perm fs.FileMode) error {
	return at(url, func(path string) error { return local.Mkdir(path, perm) })
}

func (urls) Rename(from, to string) error {
	return at(from, func(from string) error {
		return at(to, func(to string) error { return local.Rename(from, to) })
	})
}

func (urls) Remove(url string) error    { return at(url, local.Remove) }
func (urls) RemoveAll(url string) error { return at(url, local.RemoveAll) }
func (urls) Sweep(url string) error     { return at(url, local.Sweep) }
