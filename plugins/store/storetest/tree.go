package storetest

import (
	"io"
	"io/fs"

	"github.com/guagua-go/guagua/plugins/store"
)

func treeTests(tree store.Tree) []test {
	return []test{
		{"Folders", func(f folder) { testFolders(f, tree) }},
		{"Fence", func(f folder) { testFence(f, tree) }},
	}
}

func testFolders(f folder, tree store.Tree) {
	f.write("from/sub/file", []byte("text"))
	f.check(tree.Mkdir(f.path("empty"), 0o777))
	f.wantNames("empty")
	f.wantError(tree.Mkdir(f.path("empty"), 0o777), fs.ErrExist)
	f.wantError(tree.Mkdir(f.path("no/parent"), 0o777), fs.ErrNotExist)

	f.check(tree.Rename(f.path("from"), f.path("to")))
	f.wantContent("to/sub/file", []byte("text"))
	f.wantError(tree.Rename(f.path("from"), f.path("other")), fs.ErrNotExist)
	if tree.Rename(f.path("empty"), f.path("to")) == nil {
		f.t.Error("a folder replaced one that had files")
	}
	for range 2 {
		f.check(tree.RemoveAll(f.path("to")))
	}
	f.wantNames("", "empty")
}

// testFence takes a folder away from a writer, as a new leader does.
func testFence(f folder, tree store.Tree) {
	f.write("old/file", []byte("before"))
	late := tree.Replace(f.path("old/file"), 0o666, func(w io.Writer) error {
		f.check(tree.Rename(f.path("old"), f.path("new")))
		return store.Bytes([]byte("after"))(w)
	})
	f.wantError(late, fs.ErrNotExist)
	f.wantError(tree.Replace(f.path("old/file"), 0o666, store.Bytes(nil)), fs.ErrNotExist)
	f.wantContent("new/file", []byte("before"))

	f.check(tree.Sweep(f.path("old")))
	f.check(tree.Sweep(f.path("new")))
	f.wantNames("new", "file")
	f.wantNames("", "new")
}
