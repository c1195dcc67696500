// An interceptor that measures results, and says how the job ended.
//
//	make && guagua run ping -D guagua.master.interceptors=plugin.wasm
package main

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua"

func init() {
	guagua.Register(guagua.Plugin{
		Name:        "my-plugin",
		Summary:     "Measures results, and says how the job ended.",
		Interceptor: newInterceptor,
	})
}

func newInterceptor(env *guagua.Env) (guagua.Interceptor, error) {
	measure := func(step *guagua.Step) error {
		env.Metric("result_bytes", float64(step.Result.Len()))
		return nil
	}
	report := func(step *guagua.Step, outcome guagua.Outcome) error {
		env.Log.Info("the job has ended", "outcome", outcome, "iterations", step.Iteration)
		return nil
	}
	return guagua.Interceptor{AfterIteration: measure, AfterApplication: report, State: guagua.Stateless}, nil
}

func main() {} // A guest's main never runs.
