// Package storetest checks that a store keeps the contract.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/guagua-go/guagua/plugins/store"
)

// large is enough for several blocks or parts, and ends in a short one.
const large = 34<<20 + 12345

// Run checks a store, and a Tree's further promises if it is one. It writes
// only under root, which need not exist.
func Run(t *testing.T, s store.Store, root string) {
	tests := []test{
		{"Missing", testMissing}, {"Sizes", testSizes}, {"Listing", testListing}, {"LongListing", testLongListing},
		{"Removal", testRemoval}, {"Replacement", testReplacement}, {"Large", testLarge}, {"ChangeWhileOpen", testChangeWhileOpen},
	}
	if tree, err := store.TreeOf(s, root); err == nil {
		tests = append(tests, treeTests(tree)...)
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { test.run(folder{t, s, store.Join(root, test.name)}) })
	}
}

type test struct {
	name string
	run  func(folder)
}

func testMissing(f folder) {
	f.write("there", nil)
	for _, name := range []string{"the", "there-not", "no/such/folder"} {
		_, statErr := f.Stat(f.path(name))
		_, listErr := f.List(f.path(name))
		_, openErr := f.Open(f.path(name))
		for _, err := range []error{statErr, listErr, openErr, f.Remove(f.path(name))} {
			f.wantError(err, fs.ErrNotExist)
		}
	}
}

func testSizes(f folder) {
	for _, size := range []int{0, 1, 513, 70_000} {
		name, data := fmt.Sprint(size), noise(size, 1)
		f.write(name, data)
		f.wantContent(name, data)
		if info, err := f.Stat(f.path(name)); err != nil || info.Path != f.path(name) || info.Size != int64(size) || info.Type != 0 || info.Modified.IsZero() {
			f.t.Errorf("a file of %d bytes is %+v, with error %v", size, info, err)
		}
		file := f.open(name)
		for _, offset := range []int{size / 2, size, size + 1} {
			if n, err := file.ReadAt(make([]byte, size+1), int64(offset)); n != max(size-offset, 0) || err != io.EOF {
				f.t.Errorf("reading past the end of %d bytes from %d gave %d and %v", size, offset, n, err)
			}
		}
	}
}

func testListing(f folder) {
	files := []string{".hidden", "a b+c", "a%20b", "a-1", "a.csv", "b?x=1&y#z", "données <&>;=~*'", "数据"}
	for _, name := range append(files, "a/deep/er", "a/two") {
		f.write(name, []byte(name))
		f.wantContent(name, []byte(name))
	}
	f.wantNames("", slices.Insert(files, 1, "a")...)
	f.wantNames("a", "deep", "two")
	f.wantNames("a/", "deep", "two")
	infos, _ := f.List(f.root)
	for _, listed := range infos {
		info, err := f.Stat(listed.Path)
		isFolder := store.Base(listed.Path) == "a"
		if err != nil || info.Type.IsDir() != isFolder || listed.Type != info.Type || listed.Size != info.Size || !listed.Modified.Equal(info.Modified) {
			f.t.Errorf("List says %+v, and Stat %+v and %v", listed, info, err)
		}
	}
	if _, err := f.List(f.path("a.csv")); err == nil {
		f.t.Error("a file was listed as a folder")
	}
	if _, err := store.ReadFile(f, f.path("a")); err == nil {
		f.t.Error("a folder was read as a file")
	}
}

func testLongListing(f folder) {
	names := make([]string, 120)
	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range names {
		names[i] = fmt.Sprintf("%03d", i)
		writers.Go(func() error { return f.Write(f.path(names[i]), 0o666, store.Bytes(nil)) })
	}
	f.check(writers.Wait())
	f.wantNames("", names...)
}

func testRemoval(f folder) {
	f.write("keep", nil)
	f.write("sub/file", nil)
	if f.Remove(f.path("sub")) == nil {
		f.t.Error("a folder was removed with a file in it")
	}
	f.check(f.Remove(f.path("sub/file")))
	if err := f.Remove(f.path("sub")); !errors.Is(err, fs.ErrNotExist) { // it may have gone with its last file
		f.check(err)
	}
	_, err := f.Stat(f.path("sub"))
	f.wantError(err, fs.ErrNotExist)
	f.wantContent("keep", nil)
}

func testReplacement(f folder) {
	failure := errors.New("the producer failed")
	old := []byte("old, and longer than the new")
	f.write("file", old)
	for _, data := range [][]byte{[]byte("new"), make([]byte, large)} {
		f.wantError(f.Write(f.path("file"), 0o666, func(w io.Writer) error {
			f.check(store.Bytes(data)(w))
			f.wantContent("file", old)
			return failure
		}), failure)
		f.wantContent("file", old)
		f.wantNames("", "file")
	}
	f.write("file", []byte("new"))
	f.wantContent("file", []byte("new"))
}

func testLarge(f folder) {
	data := noise(large, 2)
	f.write("file", data)
	f.wantContent("file", data)
	file := f.open("file")
	read := func(offset, length int) error {
		got := make([]byte, min(length, large-offset))
		if n, err := file.ReadAt(got, int64(offset)); !bytes.Equal(got[:n], data[offset:offset+len(got)]) {
			return fmt.Errorf("%d bytes at %d are wrong, with error %v", len(got), offset, err)
		}
		return nil
	}
	// From a later block back to nearly the same place in the first.
	f.check(errors.Join(read(32<<20, 1000), read(2000, 1000)))
	var readers errgroup.Group
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		readers.Go(func() (err error) {
			for range 4 {
				length := 1 + random.IntN(1<<random.IntN(22))
				for offset, n := random.IntN(large), 0; n < 4 && offset < large; offset, n = offset+length, n+1 {
					err = errors.Join(err, read(offset, length))
				}
			}
			return err
		})
	}
	f.check(readers.Wait())
}

func testChangeWhileOpen(f folder) {
	old := noise(1000, 3)
	f.write("file", old)
	file := f.open("file")
	got := make([]byte, 100)
	_, err := file.ReadAt(got, 0)
	f.check(err)
	f.write("file", noise(1000, 4))
	if _, err := file.ReadAt(got, 500); err == nil && !bytes.Equal(got, old[500:600]) {
		f.t.Error("an open file gave the bytes of the one that replaced it")
	}
}

// Benchmark reads a file under root in order, a megabyte at a time.
func Benchmark(b *testing.B, s store.Store, root string) {
	const size = 256 << 20
	f, buffer := folder{b, s, root}, make([]byte, 1<<20)
	f.write("file", noise(size, 5))
	b.SetBytes(size)
	for b.Loop() {
		file := f.open("file")
		for offset := 0; offset < size; offset += len(buffer) {
			_, err := file.ReadAt(buffer, int64(offset))
			f.check(err)
		}
	}
}
