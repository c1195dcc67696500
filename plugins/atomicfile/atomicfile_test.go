package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func text(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, s)
		return err
	}
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	if err := errors.Join(Probe(path), Write(path, 0o600, text("old", nil))); err != nil {
		t.Fatal(err)
	}
	err := Write(path, 0o600, text("new", io.ErrShortWrite))
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, io.ErrShortWrite) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got %v, content %q and files %v", err, content, entries)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "private"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), Write(link, 0o666, text("new", nil))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(content) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("got %q with mode %v", content, info.Mode())
	}
}

func TestProbeRefusesWhatCannotBeWritten(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "file")} {
		if Probe(path) == nil {
			t.Errorf("%s was accepted", path)
		}
	}
}
