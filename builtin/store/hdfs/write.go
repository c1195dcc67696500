package hdfs

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/guagua-go/guagua/plugins/store"
)

func (f *fileSystem) Write(url string, perm fs.FileMode, fill func(io.Writer) error) error {
	return f.at("write", url, func(c *cluster, path string) error {
		searchable := perm | perm&0o444>>2
		if err := c.call(func() error { return c.client.MkdirAll(store.Dir(path), searchable&^f.umask) }); err != nil {
			return err
		}
		return c.replace(path, perm&^f.umask, fill)
	})
}

func (f *fileSystem) Replace(url string, perm fs.FileMode, fill func(io.Writer) error) error {
	return f.at("write", url, func(c *cluster, path string) error { return c.replace(path, perm&^f.umask, fill) })
}

// replace writes a draft and renames it. A file that exists keeps its permissions.
func (c *cluster) replace(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	if old, err := c.stat(path); err == nil && old.IsDir() {
		return syscall.EISDIR
	} else if err == nil {
		perm = old.Mode().Perm()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var draft string
	var writer *hdfs.FileWriter
	err := c.call(func() (err error) {
		draft = store.Beside(path)
		writer, err = c.client.CreateFile(draft, c.defaults.Replication, c.defaults.BlockSize, perm)
		return err
	})
	if err != nil {
		return err
	}
	if err = c.fill(draft, writer, fill); err == nil {
		err = c.rename(draft, path)
	}
	if err != nil {
		_ = writer.Abandon()
		_ = c.client.Remove(draft)
	}
	return err
}

func (c *cluster) fill(draft string, writer *hdfs.FileWriter, fill func(io.Writer) error) error {
	if info, err := c.stat(draft); err != nil {
		return err
	} else if status(info).GetEcPolicy() != nil {
		return errErasureCoded
	}
	buffered := bufio.NewWriterSize(explainer{c, writer}, 1<<20)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	// A file is complete only once a DataNode has told the NameNode of its last block.
	deadline := time.Now().Add(c.timeout)
	for pause := time.Millisecond; ; pause = min(2*pause, retryPause) {
		if err := writer.Close(); !hdfs.IsErrReplicating(err) || time.Now().After(deadline) {
			return c.explain(store.Cause(err))
		}
		time.Sleep(pause)
	}
}

// An explainer keeps the draft's name and Java's stack out of errors.
type explainer struct {
	cluster *cluster
	writer  io.Writer
}

func (e explainer) Write(p []byte) (int, error) {
	n, err := e.writer.Write(p)
	return n, e.cluster.explain(store.Cause(err))
}

// rename allows for a NameNode that has made the move and died before answering.
func (c *cluster) rename(from, to string) error {
	source, err := c.stat(from)
	if err != nil {
		return err
	}
	if err = c.call(func() error { return c.client.Rename(from, to) }); errors.Is(err, fs.ErrNotExist) {
		if target, missing := c.stat(to); missing == nil && status(target).GetFileId() == status(source).GetFileId() {
			return nil
		}
	}
	return err
}

func (f *fileSystem) Rename(from, to string) error {
	return f.at("rename", from, func(c *cluster, source string) error {
		other, target, err := f.locate(to)
		if err != nil {
			return err
		} else if !slices.Equal(other.nameNodes, c.nameNodes) {
			return syscall.EXDEV
		}
		return c.rename(source, target)
	})
}

func (f *fileSystem) Mkdir(url string, perm fs.FileMode) error {
	return f.at("mkdir", url, func(c *cluster, path string) error {
		return c.call(func() error { return c.client.Mkdir(path, perm&^f.umask) })
	})
}

func (f *fileSystem) Remove(url string) error {
	return f.at("remove", url, func(c *cluster, path string) error {
		return c.call(func() error { return c.client.Remove(path) })
	})
}

func (f *fileSystem) RemoveAll(url string) error {
	return f.at("remove", url, func(c *cluster, path string) error {
		return c.call(func() error { return c.client.RemoveAll(path) })
	})
}

func (f *fileSystem) Sweep(folder string) error {
	infos, err := f.List(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, info := range infos {
		if strings.HasPrefix(store.Base(info.Path), store.DraftPrefix) {
			err = errors.Join(err, f.Remove(info.Path))
		}
	}
	return err
}
