package wasmhost

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// An entry is the folder that caches one module's manifest and machine code.
//
// A file counts only if a seal beside it holds its checksum; wazero's own covers
// just part of what it writes. Processes share entries without locks: the loser
// of a race finds a file unsealed or gone, and does the work again.
type entry string

const (
	maxEntries = 64
	sealSuffix = ".crc"
)

// findEntry returns a module's entry, which may not exist yet. It fails unless
// the cache is private, since whoever can write there can run any code.
func findEntry(hash string) (entry, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(caches, "guagua")
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	info, err := os.Lstat(root)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s is not a folder of yours with mode 0700: remove it", root)
	}
	return entry(filepath.Join(root, "wasm", hash)), nil
}

func (e entry) manifestPath() string { return filepath.Join(string(e), "manifest") }
func (e entry) codeDir() string      { return filepath.Join(string(e), "code") }

// manifest returns the cached manifest, or nil.
func (e entry) manifest() []byte {
	manifest, err := os.ReadFile(e.manifestPath())
	if err != nil || !sealed(e.manifestPath(), bytes.NewReader(manifest)) {
		return nil
	}
	return manifest
}

func (e entry) saveManifest(manifest []byte) error {
	if err := os.MkdirAll(string(e), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(e.manifestPath(), manifest, 0o600); err != nil {
		return err
	}
	evictOldest(filepath.Dir(string(e)))
	return seal(e.manifestPath(), bytes.NewReader(manifest))
}

// sealedCode returns the files of machine code that are safe to load, and
// removes any others.
func (e entry) sealedCode() map[string]fs.FileInfo {
	files := codeFiles(e.codeDir())
	for name := range files {
		path := filepath.Join(e.codeDir(), name)
		if file, err := os.Open(path); err == nil {
			safe := sealed(path, file)
			if file.Close(); safe {
				continue
			}
		}
		delete(files, name) // if it cannot be removed, holdsOnly will see it
		os.Remove(path)
	}
	return files
}

// holdsOnly reports whether the files of machine code are still the same.
func (e entry) holdsOnly(files map[string]fs.FileInfo) bool {
	return maps.EqualFunc(files, codeFiles(e.codeDir()), func(a, b fs.FileInfo) bool {
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}

func (e entry) scratchDir() (string, error) {
	if err := os.MkdirAll(string(e), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(string(e), "scratch")
}

// addCode takes the one file in a cache folder, and gives it the name of the
// one file in another.
func (e entry) addCode(contentDir, nameDir string) error {
	contents, names := slices.Collect(maps.Keys(codeFiles(contentDir))), slices.Collect(maps.Keys(codeFiles(nameDir)))
	if len(contents) != 1 || len(names) != 1 {
		return errors.New("wazero has cached no machine code")
	}
	from, to := filepath.Join(contentDir, contents[0]), filepath.Join(e.codeDir(), names[0])
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), seal(to, file), os.Rename(from, to))
}

// codeFiles lists wazero's finished files, which have no extension, by their
// paths within a cache folder.
func codeFiles(dir string) map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && filepath.Ext(name) == "" {
			files[name] = info
		}
	}
	return files
}

func seal(path string, content io.Reader) error {
	sum, err := checksum(content)
	if err != nil {
		return err
	}
	return os.WriteFile(path+sealSuffix, sum, 0o600)
}

func sealed(path string, content io.Reader) bool {
	want, err := os.ReadFile(path + sealSuffix)
	if err != nil {
		return false
	}
	sum, err := checksum(content)
	return err == nil && bytes.Equal(sum, want)
}

func checksum(content io.Reader) ([]byte, error) {
	hash := crc32.NewIEEE()
	_, err := io.Copy(hash, content)
	return hash.Sum(nil), err
}

// evictOldest keeps the cache from growing with every build of a module. What
// it fails to remove, the next call will.
func evictOldest(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= maxEntries {
		return
	}
	made := map[string]time.Time{}
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			made[e.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return made[b.Name()].Compare(made[a.Name()]) })
	for _, old := range entries[maxEntries:] {
		os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}
