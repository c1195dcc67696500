package test_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/testenv"
)

func TestEveryLauncherAndSerializerGivesTheSameBytes(t *testing.T) {
	table := labelledTable(t, 500, 4)
	want := testenv.Run(t, "logistic", "-i", table, "--workers=3")
	for _, chain := range []string{"msgpack", "json", "cbor+zstd", "json + gzip", "bzip2"} {
		for _, on := range []string{"local", "inprocess"} {
			got := testenv.Run(t, "logistic", "-i", table, "--workers=3", "--on", on, "-Dguagua.master.io.serializer="+chain, "-Dguagua.worker.io.serializer="+chain)
			if string(got.Result) != string(want.Result) {
				t.Errorf("%s on %s: got %s, want %s", chain, on, got.Result, want.Result)
			}
		}
	}
}

func TestLargeResultsAndManyWorkers(t *testing.T) {
	for want, args := range map[string][]string{
		`{"sum":9}`:   {"--workers=3", "-Dping.floats=1000000"},
		`{"sum":300}`: {"--workers=100"},
	} {
		if r := testenv.Run(t, append(args, "ping", "-c3")...); string(r.Result) != want {
			t.Errorf("%v: got %s, want %s", args, r.Result, want)
		}
	}
}

func TestJavasCommandLineWorks(t *testing.T) {
	const example, java = "ml.shifu.guagua.example.sum.", "ml.shifu.guagua."
	output := filepath.Join(t.TempDir(), "sum-output")
	conf := testenv.File(t, "job.xml", "<configuration><property><name>guagua.worker.number</name><value>2</value></property></configuration>")
	r := testenv.Run(t, "-i", numbers(t), "-z", "127.0.0.1:1", "-c", "10", "-n", "-mr",
		"-w", example+"SumWorker", "-m", example+"SumMaster", "-mr", "org.apache.hadoop.io.LongWritable", "-wr", "org.apache.hadoop.io.LongWritable",
		"-conf", conf, "-libjars", "a.jar,b.jar", "-files", "c.txt",
		"-Dguagua.sum.output="+output, "-Dguagua.master.intercepters="+example+"SumOutput", "-Dmapred.job.queue.name=default",
		"-D", "guagua.worker.system.intercepters="+java+"worker.WorkerTimer,"+java+"worker.NettyWorkerCoordinator,"+java+"worker.TraceWorkerInterceptor",
		"-Dguagua.master.io.serializer="+java+"io.GZIPBytableSerializer")
	wantText(t, r.Stderr, "guagua.libjars (--libjars) has no effect", "-files has no effect", "worker 2, trace: after iteration")
	if written, _ := os.ReadFile(output); string(written) != "15345\n" || string(r.Result) != `{"sum":15345}` {
		t.Errorf("got %s, and wrote %q", r.Result, written)
	}
}

func TestRefusals(t *testing.T) {
	input, empty, conf := numbers(t), testenv.File(t, "empty.csv", ""), testenv.File(t, "job.yaml", "guagua.seed: 1\n")
	for _, test := range []struct {
		exit       int
		args, want string
	}{
		{2, "", "name an algorithm"},
		{2, "logistc", "did you mean logistic?"},
		{2, "timer", "timer is no worker"},
		{2, "-w sum -i " + input, "the job has no master"},
		{2, "missing.wasm", "missing.wasm"},
		{2, "sum", "needs input"},
		{2, "sum -i missing.txt", "missing.txt"},
		{2, "sum -i a.csv b.csv", `"b.csv" is an argument too many: give each input its own -i`},
		{2, "kmeans -D weight=age", "did you mean guagua.data.weight?"},
		{2, "kmeans -i " + input + " -D kmeans.centriods.output=" + input, "it is the job's input"},
		{2, "kmeans -i " + input + " -D kmeans.init=" + conf + " -o " + conf, "it is the job's input"},
		{2, "kmeans -i " + input + " -D kmeans.centriods.output=" + conf + "/below", "cannot write"},
		{2, "ping --conf " + conf + " -o " + conf, "it is the job's input"},
		{2, "ping --wrokers 2", "did you mean --workers?"},
		{2, "nn -D nn.hidden=8,0", `"0" is not a number of units`},
		{2, "nn -D nn.hidden=8x4", `nn.hidden (-D): "8x4" is not a number of units`},
		{2, "ping -c 0", "the least is 1"},
		{2, "ping -D ping.float=2", "did you mean ping.floats?"},
		{2, "ping -D guagua.task.timeout=soon", "40s"},
		{2, "ping -D guagua.master.io.serializer=json+gzp", "did you mean gzip?"},
		{2, "ping --on cloud", "guagua.launcher (--on)"},
		{2, "ping -o /missing/result.json", "cannot write the result"},
		{2, "ping -D guagua.output.dir=" + filepath.Dir(input), "not empty"},
		{2, "sum -i " + input + " -o " + input, "it is the job's input"},
		{1, "ping -D ping.floats=1000 -D guagua.result.max.size=1k", "raise guagua.result.max.size"},
		{1, "logistic -i " + empty, "empty.csv"},
		{1, "sum -i " + testenv.File(t, "bad.txt", "1\ntwo\n3\nfour\n") + " --workers 4", "bad.txt line 2"},
	} {
		r := testenv.Try(t, strings.Fields(test.args)...)
		if wantText(t, r.Error, test.want); r.Exit != test.exit || r.State != "failed" || !strings.Contains(r.Stderr, r.Error) {
			t.Errorf("run %s: exit %d and state %q, want %d", test.args, r.Exit, r.State, test.exit)
		}
	}
}

func TestSettingsThatNothingReadsAreNamed(t *testing.T) {
	r := testenv.Run(t, "ping", "-Dping.floats=2", "-Dlogistic.l2=1", "-Dalpha=1", "-Dmapred.job.queue.name=q", "-Dguagua.wasm.env=A", "-Dguagua.wasm.env=B")
	wantText(t, r.Stderr, "logistic.l2 has no effect: it is an option of logistic", "alpha has no effect", "a later -D replaces A")
	if n := strings.Count(r.Stderr, "no effect"); n != 3 {
		t.Errorf("%d notices, want 3:\n%s", n, r.Stderr)
	}
}

func TestConfigShowsEachOrigin(t *testing.T) {
	site := testenv.File(t, "guagua-site.xml", `<configuration>
		<property><name>guagua.seed</name><value>1</value></property>
		<property><name>guagua.job.name</name><value>site</value></property>
	</configuration>`)
	conf := testenv.File(t, "job.yaml", "guagua.job.name: file\nguagua.worker.number: 3\nlogistic:\n  l2: 0.5\n")
	cmd := testenv.Command(t, "config", "logistic", "--json", "--workers", "5", "-Dguagua.worker.number=4", "-Dlogistic.l2=2", "--conf", conf)
	cmd.Env = append(cmd.Env, "GUAGUA_CONF_DIR="+filepath.Dir(site))
	out, err := cmd.Output()
	var got []settings.Entry
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for key, want := range map[string][2]string{
		"guagua.task.timeout":    {"600000", "default"},
		"guagua.iteration.count": {"1000", "default of logistic"},
		"guagua.seed":            {"1", site + " line 2"},
		"guagua.job.name":        {"file", conf + " line 1"},
		"logistic.l2":            {"2", "-D"},
		"guagua.worker.number":   {"5", "--workers"},
	} {
		if entry := (settings.Entry{Key: key, Value: want[0], Origin: want[1]}); !slices.Contains(got, entry) {
			t.Errorf("no %+v in %s", entry, out)
		}
	}
}

func TestCommandsThatReport(t *testing.T) {
	for args, want := range map[string]string{
		"plugins":                 "interceptor  Logs every hook",
		"plugins logistic":        "logistic.l2=0",
		"plugins SumWorker -json": `"name":"running-sum","kinds":["worker","master"]`,
		"config":                  "guagua.coordinator",
		"version":                 "kernels",
		"-version":                "kernels",
		"run ping --workers 2":    `{"sum":100}`,
	} {
		out, err := testenv.Command(t, strings.Fields(args)...).Output()
		if wantText(t, string(out), want); err != nil {
			t.Errorf("%s: %v", args, err)
		}
	}
}

// A stored model must stay readable, so its shape may only gain keys.
func TestModelsKeepTheShapeOfVersion1(t *testing.T) {
	var stored, fresh map[string]any
	fixture, err := os.ReadFile("testdata/model-v1.json")
	if err != nil || json.Unmarshal(fixture, &stored) != nil {
		t.Fatalf("%v: %s", err, fixture)
	}
	testenv.Run(t, "logistic", "-i", "../examples/data/churn.csv").Decode(t, &fresh)
	for key, value := range stored {
		if !alike(value, fresh[key]) {
			t.Errorf("%s is %v, and was %v", key, fresh[key], value)
		}
	}
}

func alike(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && (a-b)*(a-b) <= 1e-10*a*a
	case []any:
		b, _ := b.([]any)
		return slices.EqualFunc(a, b, alike)
	}
	return a == b
}
