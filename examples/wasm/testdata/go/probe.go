package main

import (
	"errors"
	"iter"
	"runtime"
	"strconv"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/vec"
)

var (
	anInt        = guagua.Int("probe.int", -1, "").AtLeast("-5").AtMost("5")
	aFloat       = guagua.Float("probe.float", 2, "")
	aBool        = guagua.Bool("probe.bool", false, "")
	aText        = guagua.Text("probe.text", "", "")
	aList        = guagua.List("probe.list", "", "")
	aDuration    = guagua.Duration("probe.duration", "2s", "")
	aSize        = guagua.Size("probe.size", "1KiB", "")
	probeOptions = []guagua.Option{anInt, aFloat, aBool, aText, aList, aDuration, aSize}

	fault = guagua.Text("faulty.fault", "error", "", "error", "panic", "length", "option", "twice", "shape")
)

// newVoter votes to halt in worker 1 alone, and makes garbage.
func newVoter(*guagua.Env) (guagua.Computable, error) {
	vote := func(step *guagua.Step, _ probe) ([]float64, error) {
		step.SetHalt(step.ID == 1)
		return make([]float64, 1000), nil
	}
	return guagua.Computable{Compute: guagua.Worker(vote), State: guagua.Stateless}, nil
}

type probe struct {
	guagua.Task
	Options []any
	Draw    float64
	Votes   []bool
	Memory  int64
}

func newProbe(env *guagua.Env) (guagua.Computable, error) {
	options := []any{anInt.Get(env), aFloat.Get(env), aBool.Get(env), aText.Get(env), aList.Get(env), aDuration.Get(env), aSize.Get(env)}
	return computing(func(env *guagua.Env, step *guagua.Step) any {
		p := probe{Task: step.Task, Options: options, Draw: env.Rand().Float64(), Memory: env.GuestMemory()}
		for _, result := range step.Results() {
			_, err := guagua.Read[[]float64](result)
			p.Votes = append(p.Votes, err == nil && result.Halted())
		}
		return p
	})(env)
}

func newFaulty(env *guagua.Env) (guagua.Computable, error) {
	fail := func(_ *guagua.Step, _ sum, results iter.Seq2[guagua.TaskID, sum]) (sum, error) {
		switch fault.Get(env) {
		case "error":
			return sum{}, errors.New("it went wrong")
		case "panic":
			explode(nil)
		case "length":
			vec.RowDots(make([]float64, 2), make([]float64, 5), make([]float64, 3))
		case "option":
			anInt.Get(env)
		case "twice":
			for range results {
			}
		}
		for range results {
		}
		return sum{}, nil
	}
	return guagua.Computable{Compute: guagua.Master(fail)}, nil
}

func explode(empty []int) { empty[3]++ }

func runKernels(*guagua.Env, *guagua.Step) any {
	rows := []float64{1, 2, 3, 4, 5, 6}
	got := map[string][]float64{"accumulate": {100, 200}, "add": {1, 1}, "margins": {-1, 0}}
	for _, name := range []string{"dots", "exp", "log", "distance"} {
		got[name] = make([]float64, 3)
	}
	vec.RowDots(got["dots"], rows, []float64{10, 1})
	vec.Accumulate(got["accumulate"], rows, []float64{1, 0, 2})
	vec.Add(got["add"], rows[:2])
	vec.Exp(got["exp"], rows[:3])
	vec.Log(got["log"], rows[3:])
	got["sums"] = []float64{vec.Sum(rows), vec.Sum(nil), vec.LogLoss(got["margins"], []float64{0, 1}, 1)}
	product, index := make([]float32, 3), make([]int32, 3)
	vec.MatMul(product, []float32{10, 1}, []float32{1, 2, 3, 4, 5, 6}, 1, 2, 3)
	vec.Nearest(index, got["distance"], rows, []float64{5, 5, 0, 0}, 2)
	for i := range 3 {
		got["product"], got["index"] = append(got["product"], float64(product[i])), append(got["index"], float64(index[i]))
	}
	return got
}

// newRows makes a megabyte of garbage in each iteration, and gives its memory
// in megabytes. At the end it emits the total of its unlabelled table.
func newRows(env *guagua.Env) (guagua.Computable, error) {
	garbage := make([]byte, 1<<20)
	c, err := computing(func(env *guagua.Env, _ *guagua.Step) any {
		garbage = make([]byte, len(garbage))
		return sum{int(env.GuestMemory() >> 20)}
	})(env)
	c.Finish = func(*guagua.Step) error {
		runtime.GC()
		total := 0.0
		for block := range env.Blocks() {
			total += vec.Sum(block.Features) + float64(len(block.Labels))
		}
		env.Emit(strconv.AppendFloat(nil, total, 'f', -1, 64))
		return nil
	}
	return c, err
}
