package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// List finds the files that inputs name, sorted by path. An input is a file,
// a folder of files or a glob. It reads none of them.
func List(inputs []string) ([]File, error) {
	if len(inputs) == 0 {
		return nil, errors.New("there is no input; name a file, folder or glob with -i")
	}
	l := lister{seen: map[identity]string{}}
	for _, input := range inputs {
		if err := l.addInput(input); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(l.files, func(a, b File) int { return bytes.Compare(a.Path, b.Path) })
	return l.files, nil
}

type lister struct {
	files []File
	seen  map[identity]string
}

// An identity is the same for every path that leads to one file.
type identity struct{ device, inode uint64 }

func (l *lister) addInput(input string) error {
	paths, err := expand(input)
	if err != nil {
		return err
	}
	before := len(l.files)
	for _, path := range paths {
		if err := l.addPath(path, l.addFolder); err != nil {
			return err
		}
	}
	if len(l.files) == before {
		return fmt.Errorf("input %s has no files (names that start with _ or . are skipped)", printable(input))
	}
	return nil
}

// expand returns the paths that a glob matches. A path that exists is not a glob.
func expand(input string) ([]string, error) {
	if _, err := os.Lstat(input); err == nil {
		return []string{input}, nil
	}
	if strings.Contains(input, "://") {
		return nil, fmt.Errorf("input %s is not a local path; copy it to this machine first", printable(input))
	}
	if !strings.ContainsAny(input, "*?[") {
		return []string{input}, nil
	}
	pattern := filepath.Clean(input)
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("input %s: %w", printable(input), err)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return hiddenMatch(pattern, path) }), nil
}

// hiddenMatch reports whether path has a hidden part that pattern does not ask for.
func hiddenMatch(pattern, path string) bool {
	for ; pattern != filepath.Dir(pattern); pattern, path = filepath.Dir(pattern), filepath.Dir(path) {
		if hidden(filepath.Base(path)) && !hidden(filepath.Base(pattern)) {
			return true
		}
	}
	return false
}

func hidden(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// addPath adds a file, or hands a folder to onFolder.
func (l *lister) addPath(path string, onFolder func(path string) error) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("input %s: %w", printable(path), fs.ErrNotExist)
	case err != nil:
		return fmt.Errorf("input: %w", err)
	case info.IsDir():
		return onFolder(path)
	case !info.Mode().IsRegular():
		return fmt.Errorf("input %s is a pipe or a device, which workers cannot share; save it to a file first", printable(path))
	}
	return l.addFile(path, info)
}

func (l *lister) addFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	for _, entry := range entries {
		if hidden(entry.Name()) {
			continue
		}
		// filepath.Join would cancel a ".." against a symbolic link before it.
		path := strings.TrimSuffix(folder, "/") + "/" + entry.Name()
		if err := l.addPath(path, refuseSubfolder); err != nil {
			return err
		}
	}
	return nil
}

func refuseSubfolder(path string) error {
	return fmt.Errorf("%s is a folder inside an input folder, and only one level is read; name the files or folders that you want with a glob, such as %q",
		printable(path), filepath.Join(filepath.Dir(path), "*"))
}

func (l *lister) addFile(path string, info fs.FileInfo) error {
	name := printable(path)
	stat := info.Sys().(*syscall.Stat_t)
	id := identity{uint64(stat.Dev), stat.Ino}
	if first, ok := l.seen[id]; ok {
		return fmt.Errorf("the inputs name one file twice, as %s and as %s; leave one out", first, name)
	}
	l.seen[id] = name
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return fmt.Errorf("input %s: %w", name, err)
		}
		path = folder + "/" + path
	}
	l.files = append(l.files, File{Path: []byte(path), Name: name, Size: info.Size()})
	return nil
}

func printable(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }
