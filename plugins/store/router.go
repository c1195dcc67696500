package store

import (
	"io"
	"io/fs"
	"sync"
)

// A Router is the Store of every path. It opens a scheme's store when a path
// first needs it.
type Router struct {
	open func(scheme string) (Store, error)

	mu     sync.Mutex
	stores map[string]Store
}

// NewRouter returns a router that gets its remote stores from open.
func NewRouter(open func(scheme string) (Store, error)) *Router {
	return &Router{open: open, stores: map[string]Store{"": Local{}}}
}

func route[T any](r *Router, path string, call func(Store, string) (T, error)) (result T, err error) {
	s, err := r.store(Scheme(path))
	if err != nil {
		return result, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return call(s, path)
}

func (r *Router) store(scheme string) (s Store, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s = r.stores[scheme]; s == nil {
		if s, err = r.open(scheme); err == nil {
			r.stores[scheme] = s
		}
	}
	return s, err
}

// Stat implements Store.
func (r *Router) Stat(path string) (Info, error) { return route(r, path, Store.Stat) }

// List implements Store.
func (r *Router) List(folder string) ([]Info, error) { return route(r, folder, Store.List) }

// Open implements Store.
func (r *Router) Open(path string) (File, error) { return route(r, path, Store.Open) }

// Write implements Store.
func (r *Router) Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	_, err := route(r, path, func(s Store, path string) (any, error) { return nil, s.Write(path, perm, fill) })
	return err
}

// Remove implements Store.
func (r *Router) Remove(path string) error {
	_, err := route(r, path, func(s Store, path string) (any, error) { return nil, s.Remove(path) })
	return err
}
