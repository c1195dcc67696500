package test_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

func TestAFullDiskLosesNothingAlreadySaved(t *testing.T) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"); err != nil {
		testenv.Missing(t, "cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	want := tryCustom(t, slowMixer...)
	s := stop(t, "interrupt", append(slowMixer, "-Dguagua.checkpoint.dir="+disk)...)
	if err := os.WriteFile(filepath.Join(disk, "ballast"), make([]byte, 2<<20), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}

	// This run cannot write its checkpoints, and fails only at its very end.
	failed := s.resume("-Dguagua.checkpoint.interval=1", "-o", "/dev/full")
	wantText(t, failed.Stderr, "cannot write a checkpoint", "no space left", "guagua resume")

	got := s.resume("-o", "")
	if wantText(t, got.Stderr, "resuming"); string(got.Result) != string(want.Result) {
		t.Errorf("got %s, want %s\n%s", got.Result, want.Result, got.Stderr)
	}
}

func TestChangesLastWhenAJobIsResumedAgain(t *testing.T) {
	s := stop(t, "interrupt", slowMixer...)
	if r := s.resume("-c", "400", "-o", "/dev/full"); !strings.Contains(r.Stderr, "guagua resume") {
		t.Fatalf("the job was not kept:\n%s", r.Stderr)
	}
	if r := s.resume("-o", ""); r.Iterations != 400 {
		t.Errorf("it ended at iteration %d, want 400\n%s", r.Iterations, r.Stderr)
	}
}
