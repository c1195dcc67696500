package wasm_test

// The guests in testdata/c and testdata/assemblyscript are twins: the same
// plugins, on the two SDKs. Each test here runs on both.

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// twinModules holds the module in each folder that has been built.
var twinModules = map[string]string{}

func twinMake(t *testing.T, language, dir string) string {
	t.Helper()
	if module, built := twinModules[dir]; built {
		return module
	}
	if language == "assemblyscript" {
		testenv.Tool(t, "asc", "npm")
	} else if out, _ := exec.Command(testenv.Tool(t, "make"), "-n", "-C", dir).CombinedOutput(); strings.Contains(string(out), "no clang here") {
		testenv.Missing(t, "%s", out)
	}
	twinModules[dir] = testenv.Make(t, dir)
	return twinModules[dir]
}

// twinKillAndResume has the master replay hang in iteration 10 until it is
// killed, and then resumes the job.
func twinKillAndResume(t *testing.T, args []string) testenv.Report {
	t.Helper()
	const words = "run --json -D replay.hang=9 -D guagua.checkpoint.interval=1ms -D guagua.task.timeout=2s"
	run := testenv.Command(t, append(strings.Fields(words), args...)...)
	killed := testenv.Start(t, run)()
	if !strings.Contains(killed.Error, "iteration 10: no progress") {
		t.Fatalf("the master was not killed:\n%s", killed.Stderr)
	}
	resume := testenv.Command(t, "resume", "--json", killed.ID)
	resume.Env = run.Env
	return testenv.Start(t, resume)()
}

// twinArgs returns the words of a command line that may name a twin's plugins, and then more.
func twinArgs(t *testing.T, language, words string, more ...string) []string {
	t.Helper()
	return slices.Concat(strings.Fields(words), more, []string{"--plugin", twinMake(t, language, "testdata/"+language)})
}

func twinEach(t *testing.T, test func(t *testing.T, language string)) {
	for _, language := range []string{"c", "assemblyscript"} {
		t.Run(language, func(t *testing.T) { test(t, language) })
	}
}

func twinWantJSON(t *testing.T, got []byte, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func twinWantClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// twinEmitted joins the files of an output folder.
func twinEmitted(t *testing.T, dir string) string {
	t.Helper()
	var all []byte
	parts, _ := filepath.Glob(filepath.Join(dir, "part*"))
	for _, part := range parts {
		text, err := os.ReadFile(part)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, text...)
	}
	return string(all)
}

func TestTwinSetup(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		const job = `"task":0,"workers":3,"iteration":2,"iterations":2,"figures":true}`
		r := testenv.Run(t, twinArgs(t, language, "-w replay -m probe --workers 3")...)
		twinWantJSON(t, r.Result, `{"int":7,"float":0.5,"bool":false,"list":[],"duration":2000,"size":1024,`+job)
		if !strings.Contains(r.Stderr, "this is job "+r.ID) {
			t.Errorf("the log lacks the job's id:\n%s", r.Stderr)
		}
		r = testenv.Run(t, twinArgs(t, language, "-w replay -m probe --workers 3 -D probe.int=-5000000000 -D probe.float=1e-3 "+
			"-D probe.bool=true -D probe.list=a,呱😀 -D probe.duration=1m -D probe.size=5GiB")...)
		twinWantJSON(t, r.Result, `{"int":-5000000000,"float":0.001,"bool":true,"list":["a","呱😀"],"duration":60000,"size":5368709120,`+job)
	})
}

func TestTwinErrors(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		for setting, wants := range map[string][]string{
			"probe.int=11":        {"probe.int", "10"},
			"probe.mode=none":     {"probe.mode", "kernels"},
			"probe.mode=fail":     {"the probe gives up"},
			"probe.mode=crash":    {"the probe broke", "plugin.", "guagua_call"},
			"probe.mode=mismatch": {"add: src has 3 elements, but needs 2"},
			"probe.mode=keyless":  {"a value needs a key in a map"},
		} {
			r := testenv.Try(t, twinArgs(t, language, "-w replay -m probe -D "+setting)...)
			for _, want := range wants {
				if !strings.Contains(r.Error, want) {
					t.Errorf("with %s the error is %q, want %q", setting, r.Error, want)
				}
			}
		}
	})
}

func TestTwinRandomnessFollowsTheSeed(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		draw := func(seed string) (x float64) {
			testenv.Run(t, twinArgs(t, language, "-w replay -m probe -D probe.mode=random -D guagua.seed="+seed)...).Decode(t, &x)
			return x
		}
		if a, b, c := draw("1"), draw("1"), draw("2"); a != b || a == c || min(a, c) < 0 || max(a, c) >= 1 {
			t.Errorf("the seeds 1, 1 and 2 gave %v, %v and %v", a, b, c)
		}
	})
}

func TestTwinKernels(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		var got map[string][]float64
		testenv.Run(t, twinArgs(t, language, "-w replay -m probe -D probe.mode=kernels")...).Decode(t, &got)
		for kernel, want := range map[string][]float64{
			"row_dots":   {12, 34, 56},
			"accumulate": {12, 15},
			"add":        {13, 17},
			"sum":        {21},
			"exp":        {1, math.E},
			"log":        {0, math.Ln2},
			"log_loss":   {2 * math.Ln2},
			"margins":    {0.5, -0.5},
			"mat_mul":    {14, 25, 36},
			"index":      {1, 0, 0},
			"distance":   {5, 5, 1},
		} {
			twinWantClose(t, kernel, got[kernel], want, 1e-12)
		}
	})
}

func TestTwinTable(t *testing.T) {
	var rows strings.Builder
	for i := range 100_000 { // enough for several blocks
		fmt.Fprintf(&rows, "%d,%d,%s\n", i, 4*(i%2), []string{"cat", "ant"}[i%2])
	}
	input := testenv.File(t, "rows.csv", "x,y,animal\n"+rows.String())
	twinEach(t, func(t *testing.T, language string) {
		out := filepath.Join(t.TempDir(), "out")
		r := testenv.Run(t, twinArgs(t, language, "table --workers 2", "-i", input, "-D", "guagua.output.dir="+out)...)
		var got struct {
			Votes, Rows int
			Label       string
			Classes     []string
			Numeric     bool
			Y           struct{ Mean, Deviation float32 }
		}
		r.Decode(t, &got)
		if want := "{2 100000 animal [ant cat] false {2 2}}"; fmt.Sprint(got) != want || r.Iterations != 1 {
			t.Errorf("got %v after %d iterations, want %s after 1", got, r.Iterations, want)
		}
		if got := twinEmitted(t, out); got != rows.String() {
			t.Errorf("it emitted %d bytes, %.40q, and not the input's %d", len(got), got, rows.Len())
		}
	})
}

func TestTwinStateSurvivesTheMaster(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		r := twinKillAndResume(t, twinArgs(t, language, "replay -c 12"))
		twinWantJSON(t, r.Result, `{"loss":1,"position":12,"restored":true}`)
	})
}

// Each worker has a 5, so the sums are 1×5 + 2×5 = 15, and then 1×20 + 2×20.
func TestTwinInterceptorAndCoordinator(t *testing.T) {
	twinEach(t, func(t *testing.T, language string) {
		r := testenv.Run(t, twinArgs(t, language, "running-sum --workers 2 -c 2 -D guagua.master.intercepters=editor -D guagua.coordinator=gate",
			"-i", testenv.File(t, "numbers.txt", "5\n5\n"))...)
		twinWantJSON(t, r.Result, `{"before":15,"sum":60}`)
	})
}
