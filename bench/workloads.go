package main

import "path/filepath"

const (
	seconds = 1
	millis  = 1e3
	micros  = 1e6

	median = "seconds.iteration_median"
	load   = "seconds.load"

	sklearn  = "scikit-learn"
	rayGraph = "Ray's compiled graph"
	bestLoss = 0.4328343
)

func in(name string) string { return filepath.Join(*data, name) }

func logistic(plugin string, more ...string) command {
	return ours(append(more, plugin, "-i", in("lr.csv"))...).giving("result.loss", bestLoss)
}

func training() []row {
	newton := peer(outside("bench_sklearn.py"), "w3", *data, "newton-cholesky", "scaled", "1e-4").giving("logloss", bestLoss)
	rows := []row{
		{"logistic, 1M × 50", "s", logistic("logistic").wall(seconds), sklearn, newton.wall(seconds)},
		{"logistic, peak memory", "MB", logistic("logistic").memory(""), sklearn, newton.memory("")},
		{"logistic, sparse, 500k × 1M", "s",
			ours("logistic", "-i", in("sparse.libsvm"), "-Dlogistic.l2=0.1", "-Dlogistic.tolerance=1e-6").wall(seconds), sklearn,
			peer("bench/peers/sparse_logistic.py", in("sparse.libsvm"), "lbfgs", "0.1", "1e-6").wall(seconds)},
	}
	for _, shape := range []struct {
		file, name, solver string
		loss               float64
	}{{"lr_narrow.csv", "4M × 5", "newton-cholesky", 0.4623262}, {"lr_wide.csv", "20k × 2000", "lbfgs", 0.4143935}} {
		rows = append(rows, row{"logistic, " + shape.name, "s",
			ours("logistic", "-i", in(shape.file), "-Dlogistic.l2=0.001").giving("result.loss", shape.loss).wall(seconds), sklearn,
			peer("bench/peers/logistic_sklearn.py", in(shape.file), shape.solver, "0.001", "1e-6").giving("loss", shape.loss).wall(seconds)})
	}
	for _, shape := range [][2]string{
		{"km", "1M × 32, k = 64"}, {"km_k3", "k = 3"}, {"km_k1000", "k = 1000"}, {"km_narrow", "5 columns"}, {"km_wide", "2000 columns"},
	} {
		table, start := in(shape[0]+".csv"), in(shape[0]+"_init.csv")
		lloyd := ours("kmeans", "-i", table, "-Dkmeans.init="+start, "-c20")
		if shape[0] == "km" {
			lloyd = lloyd.giving("result.inertia", 70704317.71)
		}
		rows = append(rows, row{"kmeans, " + shape[1], "s", lloyd.wall(seconds), sklearn + ", float32",
			peer("bench/peers/kmeans_sklearn.py", table, start, "float32").wall(seconds)})
	}
	return append(rows,
		row{"nn, a pass of 50-128-64-1 over 200k rows", "ms",
			ours("nn", "-i", in("lr_200k.csv"), "-Dnn.hidden=128,64", "-Dnn.optimizer=rprop", "-c30").reported(median, millis), "NumPy on 2 threads",
			peer(outside("bench_sklearn.py"), "w5", *data, "numpy", "float32").reported("pass_ms", 1)},
		row{"nn, 1M × 32 to 88% accuracy", "s",
			ours("nn", "-i", in("nn-train.csv"), "-Dnn.hidden=128,64", "-c3000", "-o", in("nn.json")).wall(seconds), sklearn,
			peer("bench/peers/nn_sklearn.py", in("nn-train.csv"), in("nn-test.csv"), "128,64", "0.88", "1000", "0.005").wallWithout("scoring_s")},
		row{"nn, the accuracy that it reached", "%",
			command{args: []string{*guagua, "evaluate", in("nn.json"), "-i", in("nn-test.csv"), "--json"}}.reported("accuracy", 100), "", nil},
		row{"predict, 1M × 50", "s",
			command{args: []string{*guagua, "predict", in("lr.json"), "-i", in("lr.csv"), "-o", in("ours.csv")}}.wall(seconds), sklearn,
			peer("bench/peers/predict_sklearn.py", in("lr.json"), in("lr.csv"), in("theirs.csv")).wall(seconds)},
	)
}

func loading() []row {
	loads := func(name string, more ...string) figure {
		return ours(append(more, "logistic", "-c1", "-i", in(name))...).reported(load, millis).warm()
	}
	parquet := func(name, key string) figure {
		return peer("bench/peers/parquet_polars.py", in(name)).reported(key, millis).warm()
	}
	return []row{
		{"load numeric CSV, 420 MB", "ms", loads("lr.csv"), "polars", peer(outside("bench_sklearn.py"), "csv", *data, "polars").reported("load_ms", 1)},
		{"load the same", "ms", loads("lr.csv"), "a tenth of its rows", loads("lr_100k.csv")},
		{"load quoted, mixed CSV", "ms", loads("mixed.csv"), "polars", peer("bench/peers/mixed_polars.py", in("mixed.csv")).reported("read_s", millis).warm()},
		{"load numeric Parquet", "ms", loads("numeric.parquet"), "polars", parquet("numeric.parquet", "read_s")},
		{"load mixed Parquet", "ms", loads("mixed.parquet"), "polars", parquet("mixed.parquet", "read_s")},
		{"load mixed Parquet, to one-hot rows", "ms", loads("mixed.parquet"), "polars", parquet("mixed.parquet", "load_s")},
		{"load 408 MB of rows within 82 MB, peak memory", "MB", logistic("logistic", "-Dguagua.data.memory=78").memory(""), "", nil},
	}
}

func runtime() []row {
	sum := func(plugin string) figure {
		return ours(plugin, "-i", "examples/data/numbers.txt", "-c10").giving("result.sum", 15345).wall(millis)
	}
	ray := func(floats, iterations, warmUp string) command {
		return peer(outside("bench_ray.py"), "sum", "2", floats, iterations, warmUp, "compiled")
	}
	pass := func(plugin string) figure { return logistic(plugin).reported(median, millis) }
	const rustGuest, goGuest = "examples/wasm/logistic-rust/plugin.wasm", "examples/wasm/logistic-go/plugin.wasm"
	steady := ours("ping", "-c100", "-Dping.delay=2").giving("result.sum", 200)
	rows := []row{
		{"iteration, empty", "µs", ours("ping", "-c20000").giving("result.sum", 40000).reported(median, micros), rayGraph,
			ray("1", "3000", "300").reported("iter_ms", millis)},
		{"iteration, 8 MB each way", "ms", ours("ping", "-c100", "-Dping.floats=1000000").reported(median, millis), rayGraph,
			ray("1000000", "100", "10").reported("iter_ms", 1)},
		{"ten iterations, start to exit", "ms", sum("running-sum"), "", nil},
	}
	for _, language := range []string{"c", "rust", "go"} {
		rows = append(rows, row{"ten iterations, a guest in " + language, "ms", sum(in(language + "/plugin.wasm")), "native", sum("running-sum")})
	}
	return append(rows,
		row{"logistic pass, a guest in rust", "ms", pass(rustGuest), "native", pass("logistic")},
		row{"logistic pass, a guest in go", "ms", pass(goGuest), "native", pass("logistic")},
		row{"recovery: a job with one worker killed", "ms", steady.killing("worker"), "undisturbed", steady.wall(millis)},
		row{"recovery: logistic, ten checkpoints a second", "s", logistic(rustGuest, "-Dguagua.checkpoint.interval=100").wall(seconds), "none",
			logistic(rustGuest, "-Dguagua.checkpoint.interval=1h").wall(seconds)},
		row{"master's memory, 64 workers × 32 MiB", "MB", ours("ping", "--workers=64", "-c3", "-Dping.floats=4194304").memory("master"), "", nil},
	)
}
