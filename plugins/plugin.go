// Package plugins is what the author of a native plugin imports: how a plugin
// declares itself, what it is given, and adapters from typed functions to the
// kernel's bytes.
package plugins

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/format"
	"github.com/guagua-go/guagua/plugins/store"
	"github.com/guagua-go/guagua/serializer"
)

// A Plugin is a name, its options, and a constructor for each kind that it
// can be. One with both Worker and Master is an algorithm.
type Plugin struct {
	Name    string
	Summary string
	// Aliases are other names, such as Java classes. The part of an alias
	// after its last dot works too.
	Aliases []string
	Options []Option

	// Input is what Worker reads.
	Input input.Need
	// Iterations, if set, is Master's own default for the iteration limit.
	Iterations int
	// Workers, if set, gives Launcher's own default for the number of workers.
	Workers func(Settings) int

	// A constructor runs once in each task that uses the plugin. Worker loads
	// its data there.
	Worker      func(*Env) (core.Computable, error)
	Master      func(*Env) (core.Computable, error)
	Interceptor func(*Env) (core.Interceptor, error)
	Serializer  func(*Env) (serializer.Serializer, error)
	// Coordinator returns the links that results will travel on. It may build
	// on the launcher's, or bring its own.
	Coordinator func(env *Env, launcher Links) (Links, error)
	// Prepare, which a coordinator may have, runs in the supervisor before any
	// task starts. Its Env has no Input, Metric or Emit. What it gives to Cleanup
	// runs after the last task has ended, however that was.
	Prepare func(*Env) error
	// Format decodes input files. It runs in any process that reads input, so it
	// must be quick.
	Format func(Settings) (format.Format, error)
	// Store serves the URLs whose scheme is the plugin's name or an alias. It
	// runs in any process that meets one.
	Store func(Settings) (store.Store, error)
	// Launcher runs once in the supervisor.
	Launcher func(Launch) (Launcher, error)
}

// A Kind is a role that a plugin can take.
type Kind string

// The kinds of plugin.
const (
	KindWorker      Kind = "worker"
	KindMaster      Kind = "master"
	KindInterceptor Kind = "interceptor"
	KindSerializer  Kind = "serializer"
	KindCoordinator Kind = "coordinator"
	KindFormat      Kind = "format"
	KindStore       Kind = "store"
	KindLauncher    Kind = "launcher"
)

// Kinds lists the kinds that p has a constructor for.
func (p Plugin) Kinds() []Kind {
	var kinds []Kind
	add := func(kind Kind, has bool) {
		if has {
			kinds = append(kinds, kind)
		}
	}
	add(KindWorker, p.Worker != nil)
	add(KindMaster, p.Master != nil)
	add(KindInterceptor, p.Interceptor != nil)
	add(KindSerializer, p.Serializer != nil)
	add(KindCoordinator, p.Coordinator != nil)
	add(KindFormat, p.Format != nil)
	add(KindStore, p.Store != nil)
	add(KindLauncher, p.Launcher != nil)
	return kinds
}

// An Env is what a task gives to one of its plugins. The plugin may keep it.
type Env struct {
	core.Task
	Run
	// Context ends when the task is told to stop.
	Context  context.Context
	Settings Settings
	// Log is named after the task and the plugin.
	Log hclog.Logger
	// Threads is this task's share of the cores.
	Threads int
	Input   input.Source
	// Files opens any path or URL, such as one that an option names.
	Files store.Store
	// Metric records the latest value of a figure. The master's "loss" is
	// shown in the job's progress.
	Metric func(name string, value float64)
	// Emit adds a line to the task's file in the output folder, which appears
	// only if the job succeeds. Call it from a computable's Finish.
	Emit func(line []byte) error
	// Cleanup registers f to run when the task ends, after the final hooks.
	Cleanup func(f func())
}
