package hdfs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"syscall"

	"github.com/colinmarc/hdfs/v2"

	"github.com/guagua-go/guagua/builtin/store/internal/remote"
	"github.com/guagua-go/guagua/plugins/store"
)

// The library would take the stripes of such a file for plain blocks.
var errErasureCoded = errors.New("it is erasure-coded, which this store does not support: use a folder with replication")

func (f *fileSystem) Stat(url string) (info store.Info, err error) {
	err = f.at("stat", url, func(c *cluster, path string) error {
		found, err := c.stat(path)
		if err == nil {
			info = describe(url, found)
		}
		return err
	})
	return info, err
}

func (f *fileSystem) List(url string) (infos []store.Info, err error) {
	err = f.at("list", url, func(c *cluster, path string) error {
		if info, err := c.stat(path); err != nil {
			return err
		} else if !info.IsDir() {
			return syscall.ENOTDIR
		}
		return c.call(func() error {
			entries, err := c.client.ReadDir(path)
			for _, entry := range entries {
				infos = append(infos, describe(store.Join(url, entry.Name()), entry))
			}
			return err
		})
	})
	// HDFS orders names by signed bytes.
	slices.SortFunc(infos, func(a, b store.Info) int { return cmp.Compare(a.Path, b.Path) })
	return infos, err
}

func (f *fileSystem) Open(url string) (file store.File, err error) {
	err = f.at("open", url, func(c *cluster, path string) error {
		info, err := c.stat(path)
		switch {
		case err != nil:
			return err
		case info.IsDir():
			return syscall.EISDIR
		case status(info).GetEcPolicy() != nil:
			return errErasureCoded
		}
		stream := func(offset, _ int64) (io.ReadCloser, error) { return c.stream(path, status(info).GetFileId(), offset) }
		file = &remote.File{URL: url, Size: info.Size(), Stream: stream}
		return nil
	})
	return file, err
}

// stream opens a new reader each time, because the library's Seek can land in
// the wrong block once a reader has been read from.
func (c *cluster) stream(path string, id uint64, offset int64) (io.ReadCloser, error) {
	var reader *hdfs.FileReader
	err := c.call(func() (err error) {
		if reader, err = c.client.Open(path); err != nil {
			return err
		} else if info := reader.Stat(); status(info).GetFileId() != id || info.Size() <= offset {
			return fs.ErrNotExist
		}
		_, err = reader.Read(nil) // asks where the blocks are
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, remote.ErrChanged
	} else if err != nil {
		return nil, err
	}
	_, err = reader.Seek(offset, io.SeekStart)
	return reader, err
}

func (c *cluster) stat(path string) (info fs.FileInfo, err error) {
	err = c.call(func() (err error) {
		info, err = c.client.Stat(path)
		return err
	})
	return info, err
}

func status(info fs.FileInfo) *hdfs.FileStatus { return info.Sys().(*hdfs.FileStatus) }

func describe(url string, info fs.FileInfo) store.Info {
	return store.Info{Path: url, Size: info.Size(), Modified: info.ModTime(), Type: info.Mode().Type()}
}
