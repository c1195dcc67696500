package wasmhost

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// dropUnsealedCode leaves only the machine code that is safe to load.
func (e entry) dropUnsealedCode() error {
	return e.eachCodeFile(func(file *os.File) error {
		if sealed(file.Name(), file) {
			return nil
		}
		return errors.Join(os.RemoveAll(file.Name()+sealSuffix), os.RemoveAll(file.Name()))
	})
}

// sealNewCode seals what wazero has written since dropUnsealedCode.
func (e entry) sealNewCode() error {
	return e.eachCodeFile(func(file *os.File) error {
		if _, err := os.Stat(file.Name() + sealSuffix); err == nil {
			return nil
		}
		return seal(file.Name(), file)
	})
}

// eachCodeFile visits wazero's finished files, which have no extension.
func (e entry) eachCodeFile(visit func(*os.File) error) error {
	return filepath.WalkDir(e.codeDir(), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.Contains(d.Name(), ".") {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return visit(file)
	})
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
