package earlystop

import (
	"iter"
	"math"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

type result = map[string]any

// replay is a job whose master gives some results, each with its iteration, and
// halts at one that has the key "halt".
func replay(results ...result) plugintest.Job {
	work := func(*core.Step, any) (any, error) { return nil, nil }
	give := func(step *core.Step, _ result, _ iter.Seq2[core.TaskID, any]) (result, error) {
		r := results[step.Iteration-1]
		r["iteration"] = step.Iteration
		_, step.Result.Halt = r["halt"]
		return r, nil
	}
	return plugintest.Job{
		Iterations: len(results), MasterInterceptors: []plugins.Plugin{Plugin},
		Algorithm: plugins.Plugin{
			Name: "replay",
			Worker: func(*plugins.Env) (core.Computable, error) {
				return core.Computable{Compute: plugins.Worker(work), State: core.Stateless}, nil
			},
			Master: func(*plugins.Env) (core.Computable, error) {
				return core.Computable{Compute: plugins.Master(give), State: core.Stateless}, nil
			},
		},
	}
}

func series(losses ...any) (results []result) {
	for _, loss := range losses {
		results = append(results, result{"loss": loss})
	}
	return results
}

func TestItHaltsAndKeepsTheBest(t *testing.T) {
	both := func(loss, validation float64) result { return result{"loss": loss, "validation_loss": validation} }
	for name, test := range map[string]struct {
		results     []result
		delta       string
		ends, keeps int
	}{
		"patience runs out":     {series(9, 7, 8, 8, 1), "0", 4, 2},
		"patience starts again": {series(9, 10, 8, 9, 9, 1), "0", 5, 3},
		"the limit comes first": {series(9, 7, 8), "0", 3, 2},
		"the master halts":      {[]result{{"loss": 1}, {"loss": 2, "halt": true}, {"loss": 0}}, "0", 2, 1},
		"a tie":                 {series(9, 9, 9, 1), "0", 3, 3},
		"small gains":           {series(9, 8.5, float32(8.25), 1), "1", 3, 3},
		"small gains add up":    {series(9, 8.4, 7.8, 7.2, 7, 1), "1", 5, 5},
		"not finite":            {series(math.NaN(), 9, math.Inf(-1), math.NaN(), 1), "0", 4, 2},
		"no figure":             {[]result{{"loss": 9}, {}, {"loss": nil}, {"loss": "low"}, {"in": result{"loss": 1}}, {"loss": []any{1}}}, "0", 6, 1},
		"never a figure":        {[]result{{}, {}, {}}, "0", 3, 3},
		"validation":            {[]result{both(9, 9), both(8, 7), both(7, 8), both(6, 8), both(5, 1)}, "0", 4, 2},
		"validation at times":   {[]result{{"loss": 1}, both(9, 9), {"loss": 0}, {"loss": 0}, both(9, 10)}, "0", 5, 2},
	} {
		job := replay(test.results...)
		job.Settings = plugins.Settings{patience.Key: "2", delta.Key: test.delta}
		var kept result
		report := plugintest.Run(t, job)
		if report.Decode(t, &kept); report.Iterations != test.ends || kept["iteration"] != int64(test.keeps) {
			t.Errorf("%s: it ended at %d with %v, want %d with iteration %d", name, report.Iterations, kept, test.ends, test.keeps)
		}
	}
}

func TestTheContract(t *testing.T) { plugintest.Interceptor(t, Plugin, nil) }

func TestAWrongPlaceIsRefused(t *testing.T) {
	job := replay(series(1)...)
	job.WorkerInterceptors = job.MasterInterceptors
	if _, err := plugintest.Try(t, job); err == nil || !strings.Contains(err.Error(), "master's interceptors") {
		t.Errorf("on a worker: %v", err)
	}
	r := testenv.Try(t, "ping", "-Dguagua.master.system.interceptors=early-stop")
	if !strings.Contains(r.Error, "after the coordinator") {
		t.Errorf("before the coordinator: %s", r.Error)
	}
}
