// Stopwatch is an interceptor that times whatever follows it in a chain, and
// watches the task's memory. It records both as metrics, and logs a summary
// when the job ends.
//
//	make && guagua run ping -D ping.delay=20 -D guagua.worker.interceptors=plugin.wasm
package main

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua"

var interval = guagua.Duration("stopwatch.memory.interval", "1s", "The least time between two samples of memory.")

func init() {
	guagua.Register(guagua.Plugin{
		Name:        "stopwatch",
		Summary:     "Times each iteration, and samples the task's memory.",
		Options:     []guagua.Option{interval},
		Interceptor: newStopwatch,
	})
}

// A stopwatch keeps its times in nanoseconds.
type stopwatch struct {
	env *guagua.Env

	began          int64 // of the iteration in progress
	laps           int
	total, slowest int64

	interval, nextSample int64
	peakMemory           int64
}

func newStopwatch(env *guagua.Env) (guagua.Interceptor, error) {
	s := &stopwatch{env: env, interval: int64(interval.Get(env)) * 1e6}
	return guagua.Interceptor{
		BeforeIteration:  s.start,
		AfterIteration:   s.stop,
		AfterApplication: s.summarise,
		// No result depends on the figures, so a restart may lose them.
		State: guagua.Stateless,
	}, nil
}

func (s *stopwatch) start(*guagua.Step) error {
	s.began = s.env.Clock()
	return nil
}

func (s *stopwatch) stop(*guagua.Step) error {
	now := s.env.Clock()
	lap := now - s.began
	s.laps, s.total, s.slowest = s.laps+1, s.total+lap, max(s.slowest, lap)
	s.env.Metric("lap_seconds", seconds(lap))
	if now >= s.nextSample {
		s.nextSample = now + s.interval
		s.sampleMemory()
	}
	return nil
}

func (s *stopwatch) sampleMemory() {
	used := s.env.ProcessMemory()
	s.peakMemory = max(s.peakMemory, used)
	s.env.Metric("process_bytes", float64(used))
	s.env.Metric("guest_bytes", float64(s.env.GuestMemory()))
}

func (s *stopwatch) summarise(_ *guagua.Step, outcome guagua.Outcome) error {
	s.sampleMemory()
	s.env.Log.Info("stopped", "outcome", outcome, "iterations", s.laps,
		"total_seconds", seconds(s.total), "slowest_seconds", seconds(s.slowest), "peak_bytes", s.peakMemory)
	return nil
}

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }

func main() {}
