package main

import "path/filepath"

const (
	seconds = 1
	millis  = 1e3
	micros  = 1e6

	median   = "seconds.iteration_median"
	bestLoss = 0.4328343
)

func workloads() []row {
	var (
		table    = filepath.Join(*data, "lr.csv")
		logistic = func(plugin string, more ...string) command {
			return ours(append(more, plugin, "-i", table)...).giving("result.loss", bestLoss)
		}
		sklearn = peer("bench_sklearn.py", "w3", *data, "newton-cholesky", "scaled", "1e-4").giving("logloss", bestLoss)
		sum     = func(plugin string) command {
			return ours(plugin, "-i", "examples/data/numbers.txt", "-c10").giving("result.sum", 15345)
		}
		steady = func(interval string) command {
			return ours("examples/wasm/logistic-rust/plugin.wasm", "-i", table, "-Dguagua.checkpoint.interval="+interval)
		}
	)
	return []row{
		{"Logistic regression, 1M × 50, from CSV", "s", logistic("logistic").wall(seconds), "scikit-learn and polars", sklearn.wall(seconds)},
		{"The same: peak memory of all processes", "MB", logistic("logistic").memory(""), "scikit-learn and polars", sklearn.memory("")},
		{"The same: loading", "s", logistic("logistic").reported("seconds.load", seconds), "polars",
			peer("bench_sklearn.py", "csv", *data, "polars").reported("load_ms", 1/millis)},
		{"An empty iteration, 2 workers", "µs", ours("ping", "-c20000").giving("result.sum", 40000).reported(median, micros), "Ray's compiled graph",
			peer("bench_ray.py", "sum", "2", "1", "3000", "300", "compiled").reported("iter_ms", millis)},
		{"An iteration with 8 MB each way", "ms", ours("ping", "-c100", "-Dping.floats=1000000").reported(median, millis), "Ray's compiled graph",
			peer("bench_ray.py", "sum", "2", "1000000", "100", "10", "compiled").reported("iter_ms", 1)},
		{"Ten iterations, start to exit", "ms", sum("running-sum").wall(millis), "", nil},
		{"The same, as a Go guest", "ms", sum("examples/wasm/running-sum/plugin.wasm").wall(millis), "native", sum("running-sum").wall(millis)},
		{"A logistic pass, Rust guest", "ms", logistic("examples/wasm/logistic-rust/plugin.wasm").reported(median, millis), "native",
			logistic("logistic").reported(median, millis)},
		{"A logistic pass, Go guest", "ms", logistic("examples/wasm/logistic-go/plugin.wasm").reported(median, millis), "native",
			logistic("logistic").reported(median, millis)},
		{"Logistic with checkpoints", "s", steady("1s").wall(seconds), "without", steady("1h").wall(seconds)},
		{"The master's memory, 64 workers × 32 MiB", "MB", ours("ping", "--workers=64", "-c3", "-Dping.floats=4194304").memory("master"), "", nil},
	}
}
