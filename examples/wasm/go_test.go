package wasm_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// goArgs returns the words of a command line that may name the plugins in
// testdata/go, and then more.
func goArgs(t *testing.T, words string, more ...string) []string {
	t.Helper()
	return slices.Concat([]string{"--plugin", testenv.Make(t, "testdata/go")}, strings.Fields(words), more)
}

func goExpect(t *testing.T, what, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("%s does not match %s:\n%s", what, pattern, got)
	}
}

func goExpectNear(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// goEmitted runs a job, and returns the words that it emits.
func goEmitted(t *testing.T, args ...string) (r testenv.Report, words []string) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "out")
	r = testenv.Run(t, append(args, "-D", "guagua.output.dir="+folder)...)
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(string(text))...)
	}
	return r, words
}

type goProbe struct {
	Job                 string
	Workers, Iterations int
	Draw                float64
	Votes               []bool
	Memory              int
}

func goRunProbe(t *testing.T, words string) (p goProbe, r testenv.Report) {
	t.Helper()
	r = testenv.Run(t, goArgs(t, "probe --workers 2 "+words)...)
	r.Decode(t, &p)
	return p, r
}

func TestGoSetup(t *testing.T) {
	p, r := goRunProbe(t, "-c 3")
	if p.Job != r.ID || p.Workers != 2 || p.Iterations != 3 || !slices.Equal(p.Votes, []bool{true, false}) {
		t.Errorf("the probe of job %s found %+v", r.ID, p)
	}
	goExpect(t, "the defaults", string(r.Result), `"Options":\[-1,2(\.0)?,false,"",\[\],2000,1024\]`)
	_, r = goRunProbe(t, "-D probe.int=5 -D probe.float=0.25 -D probe.bool=true -D probe.text=é -D probe.list=a,b -D probe.duration=15 -D probe.size=8GiB")
	goExpect(t, "the options", string(r.Result), `"Options":\[5,0.25,true,"é",\["a","b"\],15,8589934592\]`)
}

func TestGoRandomnessFollowsTheSeed(t *testing.T) {
	var draws []float64
	for _, seed := range []string{"1", "1", "2"} {
		p, _ := goRunProbe(t, "-c 2 -D guagua.seed="+seed)
		draws = append(draws, p.Draw)
	}
	if draws[0] != draws[1] || draws[0] == draws[2] {
		t.Errorf("the seeds 1, 1 and 2 gave %v", draws)
	}
}

func TestGoGarbageIsCollected(t *testing.T) {
	// The master decodes 160 MB.
	if p, _ := goRunProbe(t, "-c 10000"); p.Memory == 0 || p.Memory > 24<<20 {
		t.Errorf("the master's memory is %d bytes", p.Memory)
	}
}

func TestGoGarbageIsCollectedBesideATable(t *testing.T) {
	const tableMiB = 96
	row := strings.Repeat("1,", 127) + "1\n"
	rows := testenv.File(t, "rows.csv", strings.Repeat(row, tableMiB<<10))
	r, total := goEmitted(t, goArgs(t, "-w rows -m running-sum --workers 1 -c 150 -i", rows)...)
	var memory struct{ Sum int }
	if r.Decode(t, &memory); memory.Sum < tableMiB || memory.Sum > tableMiB*3/2 {
		t.Errorf("a table of %d MiB took %d MiB", tableMiB, memory.Sum)
	}
	if want := []string{"12582912"}; !slices.Equal(total, want) {
		t.Errorf("the table adds up to %v, want %v", total, want)
	}
}

func TestGoErrors(t *testing.T) {
	const faulty = "-w straggler -m faulty -D faulty.fault="
	for words, want := range map[string]string{
		faulty + "error":  `plugin faulty.*: it went wrong$`,
		faulty + "panic":  `panic: runtime error: index out of range \[3\] with length 0, in main.explode \(probe.go:\d+\), in main.newFaulty`,
		faulty + "length": `vec: rows has 5 values, want 2 x 3.* in vec.RowDots .* in main.newFaulty`,
		faulty + "option": `probe.int is missing from the plugin's Options`,
		faulty + "twice":  `only once`,
		faulty + "other":  `faulty.fault.*panic`,
		"-w probe -m faulty -D faulty.fault=shape": `the result of worker 1: cannot decode into main.sum: found an array`,
		"probe -D probe.int=6":                     `probe.int.*5`,
		"probe -D probe.int=-6":                    `probe.int.*-5`,
	} {
		goExpect(t, "the error of "+words, testenv.Try(t, goArgs(t, words+" --workers 1")...).Error, want)
	}
}

func TestGoKernels(t *testing.T) {
	var got map[string][]float64
	testenv.Run(t, goArgs(t, "-w straggler -m kernels --workers 1 -c 1")...).Decode(t, &got)
	expect := func(name string, want ...float64) { goExpectNear(t, name, 1e-14, got[name], want...) }
	expect("dots", 12, 34, 56)
	expect("accumulate", 111, 214)
	expect("add", 2, 3)
	expect("exp", math.E, math.Exp(2), math.Exp(3))
	expect("log", math.Log(4), math.Log(5), math.Log(6))
	expect("sums", 21, 0, math.Ln2+math.Log(1+1/math.E))
	expect("margins", 0.5, -1/(1+math.E))
	expect("product", 14, 25, 36)
	expect("index", 1, 0, 0)
	expect("distance", 5, 5, 1)
}

func TestGoInterceptorEditsResults(t *testing.T) {
	r := testenv.Run(t, goArgs(t, "-w straggler -m running-sum --workers 2 -D guagua.master.interceptors=editor")...)
	if !r.Halted || r.Iterations != 2 || string(r.Result) != `{"sum":1005}` {
		t.Errorf("got %s after %d iterations, want a halt after 2 with 1 x 1 + 2 x 2 + 1000", r.Result, r.Iterations)
	}
	goExpect(t, "the log", r.Stderr, `WARN.*editing: task=master halted=false size=0 cause=none`)
}

func TestGoGateLeavesAWorkerBehind(t *testing.T) {
	r := testenv.Run(t, goArgs(t, "-w straggler -m running-sum --workers 3 -c 1 -D guagua.coordinator=hasty")...)
	goExpect(t, "the sum of workers 1 and 2", string(r.Result), `^{"sum":3}$`)
}
