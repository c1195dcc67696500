// Package guagua is what a WebAssembly plugin in Go imports. It follows the
// API of native plugins.
//
// A guest is a main package whose main is empty, for that never runs. Its init
// calls [Register]. Each task then makes an instance of the module for each
// plugin that it uses, and calls one of that plugin's constructors. An error
// from any of a plugin's functions, or a panic, fails the task with its message.
//
// Every task loads the whole module before it starts, so this package does
// without fmt, os and time, and a guest that does too starts sooner.
package guagua

import "errors"

// A Plugin is a name, its options, and a constructor for each kind that it
// can be. One with both Worker and Master is an algorithm.
type Plugin struct {
	Name    string   `msgpack:"name"`
	Summary string   `msgpack:"summary"`
	Options []Option `msgpack:"options,omitempty"`

	// Input is what Worker reads.
	Input Need `msgpack:"input,omitempty"`
	// Iterations, if set, is Master's own default for the iteration limit.
	Iterations int `msgpack:"iterations,omitempty"`

	// Worker loads its data before it returns.
	Worker      func(*Env) (Computable, error)  `msgpack:"-"`
	Master      func(*Env) (Computable, error)  `msgpack:"-"`
	Interceptor func(*Env) (Interceptor, error) `msgpack:"-"`
	Serializer  func(*Env) (Serializer, error)  `msgpack:"-"`
	// Coordinator returns the links that results will travel on, built on the
	// task's own.
	Coordinator func(env *Env, task Links) (Links, error) `msgpack:"-"`
}

var registered []Plugin

// Register adds plugins to the module. Call it from init.
func Register(plugins ...Plugin) { registered = append(registered, plugins...) }

// The kinds of plugin, as the host numbers them.
const (
	kindWorker = iota + 1
	kindMaster
	kindInterceptor
	kindSerializer
	kindCoordinator
)

func (p Plugin) kinds() (names []string) {
	add := func(name string, has bool) {
		if has {
			names = append(names, name)
		}
	}
	add("worker", p.Worker != nil)
	add("master", p.Master != nil)
	add("interceptor", p.Interceptor != nil)
	add("serializer", p.Serializer != nil)
	add("coordinator", p.Coordinator != nil)
	return names
}

// become makes this instance p, as one of its kinds.
func (p Plugin) become(kind int, env *Env) (State, error) {
	switch kind {
	case kindWorker:
		return installComputable(p.Worker(env))
	case kindMaster:
		return installComputable(p.Master(env))
	case kindInterceptor:
		return installInterceptor(p.Interceptor(env))
	case kindSerializer:
		return nil, installSerializer(p.Serializer(env))
	case kindCoordinator:
		return nil, installCoordinator(p.Coordinator(env, taskLinks{}))
	}
	return nil, errors.New("the host asked for a kind of plugin that this SDK does not know")
}
