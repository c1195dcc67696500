package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Rust calls Missing unless cargo can build guests.
func Rust(t testing.TB) {
	t.Helper()
	const target = "wasm32-unknown-unknown"
	Tool(t, "cargo")
	libraries, err := exec.Command(Tool(t, "rustc"), "--print", "target-libdir", "--target", target).Output()
	if err == nil {
		_, err = os.Stat(strings.TrimSpace(string(libraries)))
	}
	if err != nil {
		Missing(t, "Rust cannot build guests (%v): run `rustup target add %s`", err, target)
	}
}
