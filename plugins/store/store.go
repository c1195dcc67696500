// Package store is the contract of a file system that jobs read from and write
// to. A path is local, or a URL whose scheme names its store, such as
// hdfs://cluster/data or s3://bucket/data.
package store

import (
	"io"
	"io/fs"
	"time"
)

// A Store is safe for concurrent use. Its methods take and return whole paths,
// scheme included, and report a missing one with an error that wraps
// fs.ErrNotExist.
type Store interface {
	Stat(path string) (Info, error)
	// List returns what lies directly in a folder, sorted by path.
	List(folder string) ([]Info, error)
	Open(path string) (File, error)
	// Write replaces a file with what fill writes, making folders as needed. A
	// failure or a crash leaves the old content, and never a part of the new.
	Write(path string, perm fs.FileMode, fill func(io.Writer) error) error
	// Remove deletes a file or an empty folder.
	Remove(path string) error
}

// Info describes a file or a folder.
type Info struct {
	Path     string
	Size     int64
	Modified time.Time
	// Type is 0 for a regular file, fs.ModeDir for a folder, and otherwise what
	// fs.FileMode.Type says.
	Type fs.FileMode
}

// A File is open for reading. Reading runs of about a megabyte in order must be
// fast, also from a remote store.
type File interface {
	io.ReaderAt
	io.Closer
}
