package wasmhost

import (
	"io"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

func (g guest) worker(env *plugins.Env) (core.Computable, error) {
	return g.computable(env, plugins.KindWorker)
}

func (g guest) master(env *plugins.Env) (core.Computable, error) {
	return g.computable(env, plugins.KindMaster)
}

func (g guest) computable(env *plugins.Env, kind plugins.Kind) (core.Computable, error) {
	in, state, err := g.start(env, kind, nil)
	if err != nil {
		return core.Computable{}, err
	}
	calling := func(h hook) func(*core.Step) error {
		return func(step *core.Step) error {
			_, err := in.hook(call{hook: h, step: step}, 0)
			return err
		}
	}
	return core.Computable{Compute: calling(hookCompute), Finish: calling(hookFinish), State: state}, nil
}

func (in *instance) nextResult(a args) {
	c := &in.call
	in.require(in.kind == plugins.KindMaster && c.hook == hookCompute, "a master, in compute")
	c.from = 0
	if c.err == nil && !c.drained {
		from, result, err := c.step.Results()
		switch {
		case err == nil:
			c.from, c.worker = from, result
		case err == io.EOF:
			c.drained = true
		default:
			in.failCall(err)
		}
	}
	a.answer(int(c.from))
}

func (in *instance) emit(a args) {
	in.require(in.call.hook == hookFinish, "a worker or a master, in finish")
	line := in.bytes(a, 0)
	if in.emitted += len(line) + 1; in.emitted > in.maxEmit {
		in.abortf("the guest has emitted more than %s: raise %s", sizeText(in.maxEmit), outputLimit.Key)
	}
	in.must(in.env.Emit(line))
}
