package guagua

import (
	"math/rand/v2"
	"strconv"
	"unsafe"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/msgpack"
)

// A TaskID is 0 for the master, and 1 to W for the workers.
type TaskID int

// MasterID is the master's TaskID.
const MasterID TaskID = 0

func (id TaskID) String() string {
	if id == MasterID {
		return "master"
	}
	return "worker " + strconv.Itoa(int(id))
}

// A Task is one attempt at being the master or a worker of a job.
type Task struct {
	Job     string `msgpack:"job"`
	ID      TaskID `msgpack:"task"`
	Attempt int    `msgpack:"attempt"` // from 1
	Workers int    `msgpack:"workers"`
	// Iterations is the job's limit.
	Iterations int `msgpack:"iterations"`
}

// An Env is what a task gives to one of its plugins. The plugin may keep it.
type Env struct {
	Task
	// Table is set for a worker or a master whose plugin reads one.
	Table Description
	Log   Logger

	options map[string]any
}

func readSetup() (*Env, error) {
	var setup struct {
		Task
		Options map[string]any `msgpack:"options"`
		Table   Description    `msgpack:"table,omitempty"`
	}
	err := msgpack.Decode(read(host.In), &setup)
	return &Env{Task: setup.Task, Table: setup.Table, options: setup.Options}, during("reading the setup", err)
}

// Metric records the latest value of a figure. The master's "loss" is shown in
// the job's progress.
func (*Env) Metric(name string, value float64) { host.Metric(name, value) }

// Emit adds a line to the task's file in the output folder, which appears only
// if the job succeeds. Call it from a computable's Finish.
func (*Env) Emit(line []byte) { host.Emit(unsafe.SliceData(line), uint32(len(line))) }

// Rand returns a generator that depends only on the job's seed, the task and
// the iteration, so that a repeated iteration draws the same numbers.
func (*Env) Rand() *rand.Rand { return rand.New(hostSource{}) }

type hostSource struct{}

func (hostSource) Uint64() uint64 { return host.Random() }

// Clock returns nanoseconds, on a clock that never goes back.
func (*Env) Clock() int64 { return host.Clock() }

// GuestMemory returns the bytes that this plugin uses.
func (*Env) GuestMemory() int64 { return host.MemoryUsed(0) }

// ProcessMemory returns the bytes that the task's process uses. It asks the
// operating system, so it is too slow for every hook.
func (*Env) ProcessMemory() int64 { return host.MemoryUsed(1) }
