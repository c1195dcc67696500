package guagua

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"

// An Interceptor wraps a task's work. Any hook may be nil.
type Interceptor struct {
	BeforeApplication func(step *Step) error
	BeforeIteration   func(step *Step) error
	// WorkerResult sees each result as the master reads it, and may replace it.
	WorkerResult func(step *Step, worker TaskID, result Draft) error
	// AfterIteration may replace step.Result, and set its halt flag.
	AfterIteration func(step *Step) error
	// AfterApplication runs however the job ended.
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

func installInterceptor(in Interceptor, err error) (State, error) {
	handleStep(hookBeforeApplication, in.BeforeApplication)
	handleStep(hookBeforeIteration, in.BeforeIteration)
	handleStep(hookAfterIteration, in.AfterIteration)
	if in.WorkerResult != nil {
		handlers[hookWorkerResult] = func(worker int) (int, error) {
			return 0, in.WorkerResult(&current, TaskID(worker), Draft{Result{host.Worker}})
		}
	}
	if in.AfterApplication != nil {
		handlers[hookAfterApplication] = func(outcome int) (int, error) {
			return 0, in.AfterApplication(&current, [...]Outcome{Succeeded, Failed, Interrupted}[outcome])
		}
	}
	return in.State, err
}
