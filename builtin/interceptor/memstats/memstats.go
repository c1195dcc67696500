// Package memstats is the interceptor that reports a task's memory.
package memstats

import (
	"runtime"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// Plugin is the memstats interceptor.
var Plugin = plugins.Plugin{
	Name:    "memstats",
	Summary: "Samples the Go heap and its collections once a second, and logs them at debug level.",
	Aliases: []string{
		"ml.shifu.guagua.master.MemoryStatsMasterInterceptor", "ml.shifu.guagua.worker.MemoryStatsWorkerInterceptor",
		"ml.shifu.guagua.master.GcMasterInterceptor", "ml.shifu.guagua.worker.GcWorkerInterceptor",
	},
	Interceptor: newMemStats,
}

func newMemStats(env *plugins.Env) (core.Interceptor, error) {
	sampled := time.Now() // a job of less than a second is not worth a pause
	return core.Interceptor{
		AfterIteration: func(step *core.Step) error {
			if time.Since(sampled) < time.Second {
				return nil
			}
			sampled = time.Now()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			env.Metric("heap_bytes", float64(stats.HeapAlloc))
			env.Log.Debug("memory", "iteration", step.Iteration, "heap_bytes", stats.HeapAlloc,
				"collections", stats.NumGC, "paused", time.Duration(stats.PauseTotalNs))
			return nil
		},
		State: core.Stateless,
	}, nil
}
