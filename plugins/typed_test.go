package plugins_test

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// stepWith returns a master's step whose stream yields values from one reused
// buffer, and then end.
func stepWith(t *testing.T, end error, values ...any) *core.Step {
	var buffer core.Draft
	worker := 0
	return &core.Step{Results: func() (core.TaskID, core.Result, error) {
		if worker == len(values) {
			return 0, core.Result{}, end
		}
		if err := plugins.Write(&buffer, values[worker]); err != nil {
			t.Fatal(err)
		}
		worker++
		return core.TaskID(worker), buffer.Result(), nil
	}}
}

var concatenate = plugins.Master(func(_ *core.Step, _ []float64, results iter.Seq2[core.TaskID, []float64]) ([]float64, error) {
	var kept [][]float64
	for _, r := range results {
		kept = append(kept, r)
	}
	return slices.Concat(kept...), nil
})

func TestPlainValuesAreSafeToKeep(t *testing.T) {
	step := stepWith(t, io.EOF, []float64{1, 2}, []float64{3, 4})
	err := concatenate(step)
	if got, _ := plugins.Read[[]float64](step.Result.Result()); err != nil || !slices.Equal(got, []float64{1, 2, 3, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAMasterCannotOverlookABrokenStream(t *testing.T) {
	if err := concatenate(stepWith(t, io.ErrClosedPipe, []float64{1})); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	if err := concatenate(stepWith(t, io.EOF, []float64{1}, "text")); err == nil || !strings.Contains(err.Error(), "the result of worker 2") {
		t.Errorf("got %v", err)
	}
	twice := plugins.Master(func(_ *core.Step, _ int, results iter.Seq2[core.TaskID, int]) (n int, _ error) {
		for range 2 {
			for range results {
				n++
			}
		}
		return n, nil
	})
	if err := twice(stepWith(t, io.EOF, 1)); err == nil || !strings.Contains(err.Error(), "only once") {
		t.Errorf("got %v", err)
	}
}
