package wasm_test

import (
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

func TestStopwatch(t *testing.T) {
	r := testenv.Run(t, "ping", "--workers", "1", "-c", "3", "-D", "guagua.worker.interceptors="+testenv.Make(t, "stopwatch"))
	goExpect(t, "the result", string(r.Result), `"sum":3\b`)
	const positive = `[0.]*[1-9]\S*`
	goExpect(t, "the log", r.Stderr, `worker 1, stopwatch: stopped: outcome=succeeded iterations=3 `+
		`total_seconds=`+positive+` slowest_seconds=`+positive+` peak_bytes=\d{7,}`)
}
