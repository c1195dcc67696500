package wasm_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
	"github.com/guagua-go/guagua/wasmhost"
)

// rustFixtures holds the plugins that these tests name.
const rustFixtures = "testdata/rust"

func rustMake(t *testing.T, dir string) string {
	t.Helper()
	testenv.Rust(t)
	return testenv.Make(t, dir)
}

// rustArgs returns the words of a command line that may name the fixtures, and then more.
func rustArgs(t *testing.T, words string, more ...string) []string {
	t.Helper()
	return slices.Concat(strings.Fields(words), more, []string{"--plugin", rustMake(t, rustFixtures)})
}

// rustSerializer starts a module's first serializer in this process.
func rustSerializer(t *testing.T, dir string) serializer.Serializer {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	env := &plugins.Env{Context: t.Context(), Log: hclog.NewNullLogger(), Cleanup: t.Cleanup}
	code, err := os.ReadFile(rustMake(t, dir))
	check(err)
	module, err := wasmhost.Load(dir, code)
	check(err)
	module.Manifest, err = wasmhost.Describe(module, env)
	check(err)
	found, err := module.Plugins()
	check(err)
	i := slices.IndexFunc(found, func(p plugins.Plugin) bool { return p.Serializer != nil })
	s, err := found[i].Serializer(env)
	check(err)
	return s
}

func rustWantJSON(t *testing.T, got json.RawMessage, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func rustWantClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	near := func(got, want float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

type rustProbe struct {
	Options                              json.RawMessage
	Job                                  string
	Workers, Iterations, Memory, Process int
	Draws                                []float64
	Votes                                []bool
}

func rustRunProbe(t *testing.T, words string) (p rustProbe, r testenv.Report) {
	t.Helper()
	r = testenv.Run(t, rustArgs(t, "probe --workers 2 "+words)...)
	r.Decode(t, &p)
	return p, r
}

func TestRustSetup(t *testing.T) {
	p, r := rustRunProbe(t, "-c 3")
	rustWantJSON(t, p.Options, `{"int":-1,"float":2,"bool":false,"text":"","list":[],"seconds":2,"size":1024}`)
	if p.Job != r.ID || p.Workers != 2 || p.Iterations != 3 || !slices.Equal(p.Votes, []bool{true, false}) || p.Memory == 0 || p.Process == 0 {
		t.Errorf("job %s gave %s", r.ID, r.Result)
	}
	p, _ = rustRunProbe(t, "-D probe.int=5 -D probe.float=0.25 -D probe.bool=true -D probe.text=é -D probe.list=a,b -D probe.duration=1500 -D probe.size=8GiB")
	rustWantJSON(t, p.Options, `{"int":5,"float":0.25,"bool":true,"text":"é","list":["a","b"],"seconds":1.5,"size":8589934592}`)
}

func TestRustRandomnessRepeats(t *testing.T) {
	first, _ := rustRunProbe(t, "-D guagua.seed=1")
	again, _ := rustRunProbe(t, "-D guagua.seed=1")
	other, _ := rustRunProbe(t, "-D guagua.seed=2")
	all := slices.Concat(first.Draws, other.Draws)
	if slices.Sort(all); !slices.Equal(first.Draws, again.Draws) || all[0] < 0 || all[3] >= 1 || len(slices.Compact(all)) != 4 {
		t.Errorf("seeds 1, 1 and 2 drew %v, %v and %v", first.Draws, again.Draws, other.Draws)
	}
}

func TestRustMemoryDoesNotGrow(t *testing.T) {
	short, _ := rustRunProbe(t, "--on inprocess -c 10")
	long, _ := rustRunProbe(t, "--on inprocess -c 10000")
	if long.Memory != short.Memory {
		t.Errorf("the master's memory grew from %d to %d bytes", short.Memory, long.Memory)
	}
}

func TestRustErrors(t *testing.T) {
	for words, want := range map[string]string{
		"probe -D probe.fault=panic":                            `(?s)src/probe.rs:\d+.*the probe has exploded.*guest stack:.*plugin::probe::explode`,
		"probe -D probe.fault=length":                           `src/probe.rs:\d+.*vec::row_dots: rows has 5 elements, and needs 2 x 3`,
		"probe -D probe.fault=option":                           `probe.other is not an option of this plugin`,
		"probe -D probe.fault=table":                            `there is no table`,
		"probe -D probe.fault=other":                            `probe.fault.*none`,
		"probe -D probe.int=6":                                  `probe.int.*5`,
		"probe -D probe.int=-6":                                 `probe.int.*-5`,
		"-w straggler -m probe":                                 `the result of worker 1: expected an array, but found a map`,
		"-w probe -m ping -D guagua.master.intercepters=editor": `a worker's result: expected a map, but found an array`,
	} {
		r := testenv.Try(t, rustArgs(t, words, "--workers", "1")...)
		if r.Exit == 0 || !regexp.MustCompile(want).MatchString(r.Error) {
			t.Errorf("%s: got the error %q, want one that matches %s", words, r.Error, want)
		}
	}
}

func TestRustKernels(t *testing.T) {
	var got map[string][]float64
	testenv.Run(t, rustArgs(t, "-w ping -m kernels --workers 1")...).Decode(t, &got)
	for kernel, want := range map[string][]float64{
		"row_dots":   {12, 34, 56},
		"accumulate": {15, 27, 39},
		"add":        {5, 7, 9},
		"sum":        {21, 2, 3},
		"exp":        {math.Exp(4), math.Exp(5), math.Exp(6)},
		"log":        {math.Log(4), math.Log(5), math.Log(6)},
		"log_loss":   {0.5, -1 / (1 + math.E), math.Ln2 + math.Log1p(1/math.E)},
		"ln":         {math.Ln2, 2, 3},
		"mat_mul":    {14, 25, 36},
		"index":      {1, 0, 0},
		"distance":   {5, 5, 1},
	} {
		rustWantClose(t, kernel, got[kernel], want, 1e-12)
	}
}

func TestRustRowsAreEmitted(t *testing.T) {
	var csv, want strings.Builder
	for i := range 100_000 { // enough for several blocks
		fmt.Fprintf(&csv, "%d.5,-1.25,%d\n", i, i%7)
		fmt.Fprintf(&want, "[%d.5, -1.25] %d\n", i, i%7)
	}
	out := filepath.Join(t.TempDir(), "out")
	testenv.Run(t, rustArgs(t, "-w table -m kernels --workers 2", "-i", testenv.File(t, "rows.csv", csv.String()), "-D", "guagua.output.dir="+out)...)
	var got []byte
	parts, _ := filepath.Glob(filepath.Join(out, "part*"))
	for _, part := range parts {
		text, err := os.ReadFile(part)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, text...)
	}
	if string(got) != want.String() {
		t.Errorf("%v hold %d bytes, %.60q, and not the %d of the input's rows", parts, len(got), got, want.Len())
	}
}

func TestRustInterceptor(t *testing.T) {
	r := testenv.Run(t, rustArgs(t, "-w straggler -m running-sum --workers 3 -D guagua.master.intercepters=editor")...)
	rustWantJSON(t, r.Result, `{"sum":6,"hooks":["start 0","iteration 1 from 0","halted false","iteration 2 from 6","halted true"]}`)
	if !r.Halted || !strings.Contains(r.Stderr, "the editor saw a job that succeeded") {
		t.Errorf("halted is %v, and the log is\n%s", r.Halted, r.Stderr)
	}
}

// rustKillMaster runs a job whose master hangs in iteration 15 and is killed.
// It resumes the job, and checks that the new master starts from a checkpoint.
func rustKillMaster(t *testing.T, args ...string) testenv.Report {
	t.Helper()
	run := testenv.Command(t, rustArgs(t, "run --json -D guagua.master.intercepters=freezer -c 15 "+
		"-D guagua.checkpoint.interval=1ms -D guagua.task.timeout=2s", args...)...)
	killed := testenv.Start(t, run)()
	resume := testenv.Command(t, "resume", "--json", killed.ID, "-c", "1000")
	resume.Env = run.Env
	r := testenv.Start(t, resume)()
	if r.Exit != 0 || !regexp.MustCompile(`resuming: .*iteration=[1-9]`).MatchString(r.Stderr) {
		t.Fatalf("the master did not resume from a checkpoint:\n%s", r.Stderr)
	}
	return r
}

type rustRecord struct {
	Flag     bool              `msgpack:"flag"`
	Int      int64             `msgpack:"int"`
	Uint     uint64            `msgpack:"uint"`
	Small    int8              `msgpack:"small"`
	Float64  float64           `msgpack:"float64"`
	Float32  float32           `msgpack:"float32"`
	Type     string            `msgpack:"type"`
	Bytes    []byte            `msgpack:"bytes"`
	Float64s []float64         `msgpack:"float64s"`
	Float32s []float32         `msgpack:"float32s"`
	Int64s   []int64           `msgpack:"int64s"`
	Int32s   []int32           `msgpack:"int32s"`
	Texts    []string          `msgpack:"texts"`
	Counts   map[string]uint32 `msgpack:"counts"`
	Maybe    *float64          `msgpack:"maybe"`
	Children []rustRecord      `msgpack:"children"`
}

// rustSample returns a record that holds n, with slices and maps of this size.
func rustSample(n int64, size int) rustRecord {
	r := rustRecord{
		Flag: n%2 != 0, Int: n, Uint: uint64(n), Small: int8(n), Float64: float64(n) / 3, Float32: float32(n) / 3,
		Type: strings.Repeat("a", size), Bytes: bytes.Repeat([]byte{byte(n)}, size), Texts: slices.Repeat([]string{"é"}, size),
		Float64s: slices.Repeat([]float64{float64(n)}, size), Float32s: slices.Repeat([]float32{float32(n)}, size),
		Int64s: slices.Repeat([]int64{n}, size), Int32s: slices.Repeat([]int32{int32(n)}, size),
		Counts: map[string]uint32{}, Children: []rustRecord{},
	}
	for i := range size {
		r.Counts[strconv.Itoa(i)] = uint32(i)
	}
	return r
}

func rustMarshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := serializer.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rustRenamed returns an empty record with one key in place of another.
func rustRenamed(t *testing.T, from, to string, value any) (record map[string]any) {
	t.Helper()
	if err := serializer.Decode(rustMarshal(t, rustSample(0, 0)), &record); err != nil {
		t.Fatal(err)
	}
	delete(record, from)
	record[to] = value
	return record
}

func TestRustCodec(t *testing.T) {
	codec := rustSerializer(t, rustFixtures)
	type m = map[string]any

	t.Run("same bytes as Go", func(t *testing.T) {
		all := rustSample(0, 0)
		all.Maybe = new(math.NaN())
		for bit := range 64 {
			n := int64(1) << bit
			all.Children = append(all.Children, rustSample(n, bit), rustSample(n-1, 0), rustSample(-n, 1), rustSample(-n-1, 2))
		}
		for _, size := range []int{255, 256, 65535, 65536} {
			all.Children = append(all.Children, rustSample(7, size))
		}
		want := rustMarshal(t, all)
		var asRecord, asMap bytes.Buffer
		if err := codec.Encode(&asRecord, want); err != nil || !bytes.Equal(asRecord.Bytes(), want) {
			t.Errorf("a record changed the bytes: %v", err)
		}
		if err := codec.Decode(&asMap, want, len(want)); err != nil || !bytes.Equal(asMap.Bytes(), want) {
			t.Errorf("a Map changed the bytes: %v", err)
		}
	})

	t.Run("other forms", func(t *testing.T) {
		loose, shortExt := rustSample(0, 0), rustSample(0, 0)
		loose.Int, loose.Float64, loose.Float32 = -3, 4, 0.5
		loose.Float64s, loose.Float32s, loose.Int64s = []float64{1, 2.5}, []float32{6}, []int64{7, 8}
		shortExt.Int32s = []int32{9}
		for data, want := range map[string]rustRecord{
			"": rustSample(0, 0), "\xc0": rustSample(0, 0), "\x80": rustSample(0, 0),
			"\x81\xa6int32s\xd7\x04\x03\x00\x00\x00\x09\x00\x00\x00": shortExt,
			string(rustMarshal(t, m{
				"int": -3.0, "float64": 4, "float32": 0.5, "texts": nil,
				"float64s": []any{1, 2.5}, "float32s": []float64{6}, "int64s": []int32{7, 8},
			})): loose,
			string(rustMarshal(t, rustRenamed(t, "maybe", "extra", rustSample(1, 20)))): rustSample(0, 0),
		} {
			var out bytes.Buffer
			if err := codec.Encode(&out, []byte(data)); err != nil || !bytes.Equal(out.Bytes(), rustMarshal(t, want)) {
				t.Errorf("%q became %q: %v", data, out.Bytes(), err)
			}
		}
	})

	t.Run("wrong shapes", func(t *testing.T) {
		for want, value := range map[string]any{
			`expected a map, but found 1`:                                   1,
			`the map has none of the keys flag, int, `:                      m{"other": 1},
			`none of the keys type, and has the unknown key "tpye"`:         rustRenamed(t, "type", "tpye", ""),
			`key "int": expected a number that fits i64, but found 0.5`:     m{"int": 0.5},
			`key "int": expected a number that fits i64, but found inf`:     m{"int": math.Inf(1)},
			`key "uint": expected a number that fits u64, but found -1`:     m{"uint": -1},
			`key "small": expected a number that fits i8, but found 128`:    m{"small": 128},
			`element 1: expected a number that fits f32, but found 1e300`:   m{"float32s": []float64{1, 1e300}},
			`key "children": element 0: key "type": expected a string, but`: m{"children": []m{{"type": true}}},
		} {
			if err := codec.Encode(new(bytes.Buffer), rustMarshal(t, value)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got the error %v, want %s", value, err, want)
			}
		}
	})

	t.Run("cut short", func(t *testing.T) {
		whole := rustMarshal(t, rustSample(1000, 3))
		for n := 1; n < len(whole); n++ {
			if err := codec.Encode(new(bytes.Buffer), whole[:n]); err == nil || !strings.HasSuffix(err.Error(), "it is cut short") {
				t.Fatalf("%d of %d bytes: got the error %v", n, len(whole), err)
			}
		}
	})
}
