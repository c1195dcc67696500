package guagua

import (
	"errors"
	"runtime"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// The hooks, as the host numbers them.
const (
	hookCompute = iota + 1
	hookFinish
	hookBeforeApplication
	hookBeforeIteration
	hookAfterIteration
	hookAfterApplication
	hookWorkerResult
	hookSave
	hookRestore
	hookEncode
	hookDecode
	hookSend
	hookReceive
	hookPatience
	hookCount
)

// A handler runs one hook.
type handler func(argument int) (answer int, err error)

// An instance is only ever one plugin, so what it is can live in globals.
var (
	handlers [hookCount]handler
	current  = Step{Master: Result{host.Master}, Result: Draft{Result{host.Result}}}
)

// Only the host calls the exports, which linters cannot see.
var _ = []any{markVersion, describe, start, call, alloc}

//go:wasmexport guagua_abi_1
func markVersion() {}

//go:wasmexport guagua_describe
func describe() {
	type declaration struct {
		Plugin
		Kinds []string `msgpack:"kinds"`
	}
	if len(registered) == 0 {
		host.Fail("it has no plugins: call guagua.Register from init, as a guest's main never runs")
		return
	}
	var manifest []declaration
	for _, p := range registered {
		manifest = append(manifest, declaration{p, p.kinds()})
	}
	report(encodeTo(host.Out, manifest))
}

//go:wasmexport guagua_start
func start(plugin, kind int32) (keeps int32) {
	defer reportPanic()
	env, err := readSetup()
	if err != nil {
		report(err)
		return 0
	}
	current.Task = env.Task
	state, err := registered[plugin].become(int(kind), env)
	report(err)
	return installState(state)
}

//go:wasmexport guagua_call
func call(hook, iteration, argument int32) int32 {
	if hook >= hookCount || handlers[hook] == nil {
		return 0
	}
	defer reportPanic()
	current.Iteration = int(iteration)
	answer, err := handlers[hook](int(argument))
	report(err)
	return int32(answer)
}

// report makes the host's call fail, if err is not nil.
func report(err error) {
	if err != nil {
		host.Fail(err.Error())
	}
}

// reportPanic must be deferred. It reports a panic with the calls that led to it.
func reportPanic() {
	value := recover()
	if value == nil {
		return
	}
	message := "panic: " + format(value)
	callers := make([]uintptr, 12)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name := afterSlash(frame.Function)
		if strings.Contains(name, ".") && !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "guagua.") {
			message += ", in " + name + " (" + afterSlash(frame.File) + ":" + strconv.Itoa(frame.Line) + ")"
		}
	}
	host.Fail(message)
}

func afterSlash(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// during says what was being done when err happened.
func during(doing string, err error) error {
	if err == nil {
		return nil
	}
	return errors.New(doing + ": " + err.Error())
}
