package storetest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/guagua-go/guagua/plugins/store"
)

// A folder is where one test works.
type folder struct {
	t testing.TB
	store.Store
	root string
}

func (f folder) path(name string) string { return f.root + "/" + name }

func (f folder) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(name string, data []byte) {
	f.t.Helper()
	f.check(f.Write(f.path(name), 0o666, store.Bytes(data)))
}

func (f folder) open(name string) store.File {
	f.t.Helper()
	file, err := f.Open(f.path(name))
	f.check(err)
	f.t.Cleanup(func() { f.check(file.Close()) })
	return file
}

func (f folder) wantError(err, want error) {
	f.t.Helper()
	if !errors.Is(err, want) {
		f.t.Errorf("got error %v, want %v", err, want)
	}
}

func (f folder) wantContent(name string, want []byte) {
	f.t.Helper()
	if got, err := store.ReadFile(f, f.path(name)); err != nil || !bytes.Equal(got, want) {
		f.t.Errorf("%s gave %d bytes that are not the %d written, with error %v", name, len(got), len(want), err)
	}
}

func (f folder) wantNames(name string, names ...string) {
	f.t.Helper()
	infos, err := f.List(f.path(name))
	f.check(err)
	isNamed := func(info store.Info, entry string) bool { return info.Path == store.Join(f.path(name), entry) }
	if !slices.EqualFunc(infos, names, isNamed) {
		f.t.Errorf("%s holds %v, want %q", f.path(name), infos, names)
	}
}

func noise(size int, seed byte) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}
