package store

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/guagua-go/guagua/plugins/atomicfile"
)

// ReadFile returns all of a file.
func ReadFile(s Store, path string) ([]byte, error) {
	file, err := s.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64))
}

// Bytes returns a fill for Write that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Probe reports now why a later Write to path would fail, as far as can be
// told. The error does not name the path. A local file's folder must exist.
func Probe(s Store, path string) error {
	if local, ok := LocalPath(path); ok {
		return atomicfile.Probe(local)
	}
	if info, err := s.Stat(path); err == nil && info.Type.IsDir() {
		return errors.New("it is a folder")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Cause(err)
	}
	draft := Beside(path)
	if err := s.Write(draft, 0o666, Bytes(nil)); err != nil {
		return Cause(err)
	}
	_ = s.Remove(draft) // one may have the right to write but not to delete
	return nil
}

// Cause returns a store's error without its operation and path.
func Cause(err error) error {
	if named, ok := err.(*fs.PathError); ok {
		return named.Err
	}
	return err
}

// SameFile reports whether two paths name one file that exists. It allows for
// links, and for the several names of a cluster.
func SameFile(s Store, a, b string) bool {
	localA, aIsLocal := LocalPath(a)
	localB, bIsLocal := LocalPath(b)
	if aIsLocal || bIsLocal {
		return aIsLocal && bIsLocal && alike(os.Stat, localA, localB, os.SameFile)
	}
	_, restA := Split(a)
	_, restB := Split(b)
	return restA == restB && alike(s.Stat, a, b, func(a, b Info) bool { return a.Size == b.Size && a.Modified.Equal(b.Modified) })
}

func alike[T any](stat func(string) (T, error), a, b string, same func(a, b T) bool) bool {
	infoA, err := stat(a)
	if err != nil {
		return false
	}
	infoB, err := stat(b)
	return err == nil && same(infoA, infoB)
}
