package wasmhost

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// outcomes lists the outcomes in the order in which the ABI numbers them.
var outcomes = []core.Outcome{core.Succeeded, core.Failed, core.Interrupted}

type interceptor struct {
	in *instance
	// random carries one sequence through the hooks of an iteration.
	random *rand.Rand

	step     *core.Step
	upstream core.Stream
	stream   core.Stream // i.nextResult, bound once
	replaced bytes.Buffer
}

func (g guest) interceptor(env *plugins.Env) (core.Interceptor, error) {
	in, state, err := g.start(env, plugins.KindInterceptor, nil)
	if err != nil {
		return core.Interceptor{}, err
	}
	i := &interceptor{in: in}
	i.stream = i.nextResult
	return core.Interceptor{
		BeforeApplication: i.beforeApplication,
		BeforeIteration:   i.beforeIteration,
		AfterIteration:    i.afterIteration,
		AfterApplication:  i.afterApplication,
		State:             state,
	}, nil
}

func (i *interceptor) beforeApplication(step *core.Step) error {
	return i.hook(call{hook: hookBeforeApplication, step: step}, 0)
}

func (i *interceptor) beforeIteration(step *core.Step) error {
	if step.Results != nil {
		i.step, i.upstream, step.Results = step, step.Results, i.stream
	}
	return i.hook(call{hook: hookBeforeIteration, step: step}, 0)
}

func (i *interceptor) nextResult() (core.TaskID, core.Result, error) {
	from, result, err := i.upstream()
	if err != nil {
		return from, result, err
	}
	c := call{hook: hookWorkerResult, step: i.step, random: i.random, from: from, worker: result, replaced: &i.replaced}
	err = i.hook(c, int(from))
	return from, i.in.call.worker, err
}

func (i *interceptor) afterIteration(step *core.Step) error {
	return i.hook(call{hook: hookAfterIteration, step: step, random: i.random}, 0)
}

func (i *interceptor) afterApplication(step *core.Step, outcome core.Outcome) error {
	if i.in.broken != nil {
		return nil // its trap has been reported already
	}
	return i.hook(call{hook: hookAfterApplication, step: step}, slices.Index(outcomes, outcome))
}

func (i *interceptor) hook(c call, argument int) error {
	_, err := i.in.hook(c, argument)
	i.random = i.in.call.random
	return err
}
