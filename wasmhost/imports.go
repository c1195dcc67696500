package wasmhost

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/guagua-go/guagua/core"
)

const (
	maxMetrics    = 256
	maxMetricName = 128
)

// A hostFunction is something that a guest may import from the module guagua.
type hostFunction struct {
	signature
	call func(*instance, args)
}

func hostFunctions() map[string]hostFunction {
	return map[string]hostFunction{
		"read":        {takes(3).gives(i32), (*instance).read},
		"write":       {takes(3), (*instance).write},
		"halted":      {takes(1).gives(i32), (*instance).halted},
		"set_halt":    {takes(1), (*instance).setHalt},
		"fail":        {takes(2), (*instance).fail},
		"next_result": {takes(0).gives(i32), (*instance).nextResult},
		"next_line":   {takes(0).gives(i32), (*instance).nextLine},
		"block":       {takes(2).gives(i32), (*instance).block},
		"emit":        {takes(2), (*instance).emit},
		"log":         {takes(3), (*instance).log},
		"metric":      {takes(2, f64), (*instance).metric},
		"clock":       {takes(0).gives(i64), (*instance).clock},
		"memory_used": {takes(1).gives(i64), (*instance).memoryUsed},
		"random":      {takes(0).gives(i64), (*instance).random},
		"send":        {takes(3), (*instance).send},
		"receive":     {takes(1).gives(i32), (*instance).receive},

		"vec_row_dots":   {takes(5), (*instance).vecRowDots},
		"vec_accumulate": {takes(5), (*instance).vecAccumulate},
		"vec_add":        {takes(3), (*instance).vecAdd},
		"vec_sum":        {takes(2).gives(f64), (*instance).vecSum},
		"vec_exp":        {takes(3), (*instance).vecExp},
		"vec_log":        {takes(3), (*instance).vecLog},
		"vec_log_loss":   {takes(3, f64).gives(f64), (*instance).vecLogLoss},
		"vec_mat_mul":    {takes(6), (*instance).vecMatMul},
		"vec_nearest":    {takes(7), (*instance).vecNearest},
	}
}

func (f hostFunction) export(to wazero.HostModuleBuilder, name string) {
	call := func(ctx context.Context, stack []uint64) {
		in := ctx.Value(instanceKey{}).(*instance)
		in.call.importing = name
		f.call(in, stack)
	}
	to.NewFunctionBuilder().WithGoFunction(api.GoFunc(call), f.params, f.results).Export(name)
}

// args are an import's parameters. Its result replaces the first.
type args []uint64

// uint returns an unsigned i32, widened so that a product of two cannot overflow.
func (a args) uint(i int) uint64   { return uint64(uint32(a[i])) }
func (a args) int(i int) int       { return int(int32(a[i])) }
func (a args) float(i int) float64 { return api.DecodeF64(a[i]) }
func (a args) answer(n int)        { a[0] = uint64(uint32(n)) }

// array returns the n elements at a pointer, or ends the guest.
func array[T element](in *instance, pointer, n uint64) []T {
	elements, err := view[T](in.memory, uint32(pointer), n)
	in.must(err)
	return elements
}

// bytes returns what the pointer at a[i] and the length after it refer to.
func (in *instance) bytes(a args, i int) []byte {
	return array[byte](in, a.uint(i), a.uint(i+1))
}

func (in *instance) fail(a args) {
	message := printable(in.bytes(a, 0))
	if message == "" {
		message = "the guest failed, and gave no reason"
	}
	in.failCall(errors.New(message))
}

func (in *instance) log(a args) {
	level := hclog.Level(a.int(0)) // the ABI numbers levels as hclog does
	if level < hclog.Trace || level > hclog.Error {
		in.abortf("%d is not a level: use 1 to 5", a.int(0))
	}
	in.console.log(level, in.bytes(a, 1))
}

func (in *instance) metric(a args) {
	in.require(in.kind != "", "a plugin that has started")
	text := in.bytes(a, 0)
	if len(text) == 0 || len(text) > maxMetricName {
		in.abortf("a name must have 1 to %d bytes, not %d", maxMetricName, len(text))
	}
	name, known := in.metrics[string(text)]
	if !known {
		if len(in.metrics) == maxMetrics {
			in.abortf("a guest may record at most %d different figures", maxMetrics)
		}
		name = printable(text)
		in.metrics[string(text)] = name
	}
	in.env.Metric(name, a.float(2))
}

var clockStart = time.Now()

func (in *instance) clock(a args) { a[0] = uint64(time.Since(clockStart)) }

func (in *instance) memoryUsed(a args) {
	const ofInstance, ofProcess = 0, 1
	switch a.int(0) {
	case ofInstance:
		a[0] = uint64(len(in.memory.bytes))
	case ofProcess:
		used, err := processMemory()
		in.must(err)
		a[0] = uint64(used)
	default:
		in.abortf("%d is neither 0, for the instance, nor 1, for the process", a.int(0))
	}
}

func (in *instance) random(a args) { a[0] = in.generator().Uint64() }

// generator returns the call's source of random numbers.
func (in *instance) generator() *rand.Rand {
	c := &in.call
	if c.random == nil {
		step := c.step
		if step == nil {
			step = &core.Step{Task: in.env.Task}
		}
		c.random = step.Rand()
	}
	return c.random
}
