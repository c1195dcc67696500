package guagua_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/guagua-go/guagua"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "guagua")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("GUAGUA_HOME", home)
	m.Run()
}

func ExampleRun() {
	report, err := guagua.Run(context.Background(), guagua.Job{
		Algorithm:  "running-sum",
		Inputs:     []string{"examples/data/numbers.txt"},
		Workers:    2,
		Iterations: 10,
	})
	if err != nil {
		log.Fatal(err)
	}
	var result struct {
		Sum int `msgpack:"sum"`
	}
	if err := report.Decode(&result); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sum)
	// Output: 15345
}

func TestAnEndedContextInterruptsTheJob(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	told := make(chan core.Outcome, 1)
	canceller := plugins.Plugin{Name: "canceller", Interceptor: func(*plugins.Env) (core.Interceptor, error) {
		return core.Interceptor{
			AfterIteration:   func(*core.Step) error { cancel(); return nil },
			AfterApplication: func(_ *core.Step, outcome core.Outcome) error { told <- outcome; return nil },
		}, nil
	}}
	report, err := guagua.Run(ctx, guagua.Job{
		Algorithm: "ping", Iterations: 1 << 30, Plugins: []plugins.Plugin{canceller},
		Settings: map[string]string{"guagua.master.interceptors": "canceller"},
	})
	if err == nil || report.Outcome != core.Interrupted || report.Result != nil || <-told != core.Interrupted {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAGuestIsNotRunWhereItCouldNotBeStopped(t *testing.T) {
	module := testenv.File(t, "empty.wasm", "\x00asm\x01\x00\x00\x00")
	if _, err := guagua.Run(t.Context(), guagua.Job{Algorithm: module}); err == nil || !strings.Contains(err.Error(), "guagua.ServeTask") {
		t.Errorf("got %v", err)
	}
}

func TestSpillingLeavesTheProgramsCollectorAlone(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(123))
	var log strings.Builder
	_, err := guagua.Run(t.Context(), guagua.Job{
		Algorithm: "logistic", Inputs: []string{"examples/data/churn.csv"}, Log: &log,
		Settings: map[string]string{"guagua.data.memory": "1KiB"},
	})
	if percent := debug.SetGCPercent(123); err != nil || percent != 123 || !strings.Contains(log.String(), "read from disk") {
		t.Errorf("the collector is at %d%% after error %v and this log:\n%s", percent, err, &log)
	}
}

func BenchmarkIteration(b *testing.B) {
	b.Setenv("GUAGUA_HOME", b.TempDir())
	if _, err := guagua.Run(b.Context(), guagua.Job{Algorithm: "ping", Workers: 2, Iterations: b.N}); err != nil {
		b.Fatal(err)
	}
}
