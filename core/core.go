// Package core is Guagua's kernel: the loop that every task runs, and the
// contracts of the plugins that it calls.
//
// In iteration n each worker computes from master result n-1, and the master
// folds the workers' results into master result n. The kernel does no I/O.
// Results move between tasks because one interceptor in every chain, the
// coordinator, moves them.
package core

// A Computable is the user's computation in one task, worker or master.
type Computable struct {
	// Name is set by the runtime.
	Name string
	// Compute writes this iteration's result to step.Result. A worker reads
	// step.Master; the master also reads step.Results.
	Compute func(step *Step) error
	// Finish, which may be nil, runs once after the last iteration. On the
	// master, step.Result then holds the last result, and what Finish leaves
	// there is the job's.
	Finish func(step *Step) error
	State  State
	// Closing asks for a closing round if the limit is reached without a halt,
	// in which workers can judge the last master result. It is one more
	// iteration under the last one's number. Worker and master must both ask.
	Closing bool
}

// An Interceptor wraps a task's work. The Before hooks of a chain run first
// to last, and the After hooks last to first. Any hook may be nil.
type Interceptor struct {
	// Name is set by the runtime.
	Name              string
	BeforeApplication func(step *Step) error
	// BeforeIteration may wrap step.Results, to see or change what the master
	// will read.
	BeforeIteration func(step *Step) error
	// AfterIteration may rewrite step.Result. It does not run for an
	// iteration that fails or is abandoned.
	AfterIteration func(step *Step) error
	// AfterApplication runs however the job ended, provided that the loop had
	// got past this interceptor's BeforeApplication.
	AfterApplication func(step *Step, outcome Outcome) error
	State            State
}

// An Outcome is how a whole job ended.
type Outcome string

// The outcomes of a job.
const (
	Succeeded   Outcome = "succeeded"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)
