package testenv

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Command returns the built command with a home of its own, ready to start.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Binary(t), args...)
	cmd.Env = append(os.Environ(), "GUAGUA_HOME="+t.TempDir(), "GUAGUA_CONF_DIR=")
	return cmd
}

// A Report is what `guagua run --json` printed, and how it exited.
type Report struct {
	ID, State, Error              string
	Iterations, Workers, Restarts int
	Halted                        bool
	Seconds                       struct {
		Total, Load float64
		Median      float64 `json:"iteration_median"`
	}
	Result json.RawMessage

	Exit   int    `json:"-"`
	Stderr string `json:"-"`
}

// Decode reads the result into the value that v points to.
func (r Report) Decode(t testing.TB, v any) {
	t.Helper()
	if err := json.Unmarshal(r.Result, v); err != nil {
		t.Fatalf("the result is %s: %v", r.Result, err)
	}
}

// Start starts a command that has --json. The function waits for its report.
func Start(t testing.TB, cmd *exec.Cmd) (wait func() Report) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return func() Report {
		t.Helper()
		err := cmd.Wait()
		r := Report{Exit: cmd.ProcessState.ExitCode(), Stderr: stderr.String()}
		if json.Unmarshal(stdout.Bytes(), &r) != nil {
			t.Fatalf("%v (%v) printed no report: %q\n%s", cmd.Args[1:], err, &stdout, &stderr)
		}
		return r
	}
}

// Try runs `guagua run --json` with more arguments, however it ends.
func Try(t testing.TB, args ...string) Report {
	t.Helper()
	return Start(t, Command(t, append([]string{"run", "--json"}, args...)...))()
}

// Run is Try for a job that must succeed.
func Run(t testing.TB, args ...string) Report {
	t.Helper()
	r := Try(t, args...)
	if r.Exit != 0 {
		t.Fatalf("guagua run %q exited with %d:\n%s", args, r.Exit, r.Stderr)
	}
	return r
}

// Make builds the guest in a folder, and returns the module's path. Each of
// needs is a program without which the test is skipped.
func Make(t testing.TB, dir string, needs ...string) string {
	t.Helper()
	for _, tool := range needs {
		Tool(t, tool)
	}
	if out, err := exec.Command(Tool(t, "make"), "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("make -C %s: %v\n%s", dir, err, out)
	}
	module, err := filepath.Abs(filepath.Join(dir, "plugin.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// File writes a file in a temporary folder, and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
