package kmeans

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/model"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

func train(t *testing.T, job plugintest.Job) (m model.Model, report plugintest.Report) {
	t.Helper()
	if job.Algorithm.Name == "" {
		job.Algorithm = Plugin
	}
	report = plugintest.Run(t, job)
	report.Decode(t, &m)
	return m, report
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// generate returns rows that are easy to make again in any language.
func generate(n, width int) [][]float64 {
	values, state := make([]float64, n*width), 1
	for i := range values {
		state = state * 48271 % math.MaxInt32
		values[i] = float64(state%2001) / 100
	}
	return slices.Collect(slices.Chunk(values, width))
}

func lines(rows [][]float64, format string) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, format, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","))
	}
	return text.String()
}

func csv(rows [][]float64) string { return lines(rows, "%s\n") }

func startingAt(t *testing.T, centroids [][]float64) plugins.Settings {
	return plugins.Settings{initFile.Key: testenv.File(t, "start.txt", lines(centroids, "[%s]\n"))}
}

// judge returns each row's nearest centroid and the inertia, the plain way.
func judge(rows, centroids [][]float64) (tags []string, inertia float64) {
	for _, row := range rows {
		distances := make([]float64, len(centroids))
		for c, centroid := range centroids {
			for j, x := range row {
				distances[c] += (x - centroid[j]) * (x - centroid[j])
			}
		}
		least := slices.Min(distances)
		tags, inertia = append(tags, fmt.Sprint(slices.Index(distances, least))), inertia+least
	}
	return tags, inertia
}

// blocksOf cuts rows into small blocks. Weights may be nil.
func blocksOf(rows [][]float64, weights []float64) (blocks input.InMemory) {
	for chunk := range slices.Chunk(rows, 97) {
		block := input.Block{Rows: len(chunk), Features: slices.Concat(chunk...)}
		if weights != nil {
			block.Weights, weights = weights[:len(chunk)], weights[len(chunk):]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

type tableSource struct {
	input.Source
	table input.Table
}

func (s tableSource) Table(input.Allocator) (*input.Table, error) { return &s.table, nil }
func (s tableSource) Description() (*input.Description, error)    { return &s.table.Description, nil }

// fedWith returns the algorithm with blocks of the test's own, which are dealt
// out to the workers.
func fedWith(training, validation input.InMemory) plugins.Plugin {
	data := input.Description{Means: make([]float64, len(training[0].Features)/training[0].Rows)}
	for _, block := range training {
		data.Rows += int64(block.Rows)
		for i := range block.Rows {
			if data.Weight++; block.Weights != nil {
				data.Weight += block.Weights[i] - 1
			}
		}
	}
	for _, block := range validation {
		data.ValidationRows += int64(block.Rows)
	}
	feed := func(construct func(*plugins.Env) (core.Computable, error)) func(*plugins.Env) (core.Computable, error) {
		return func(env *plugins.Env) (core.Computable, error) {
			share := func(all input.InMemory) input.InMemory {
				return all[len(all)*max(int(env.ID)-1, 0)/env.Workers : len(all)*int(env.ID)/env.Workers]
			}
			env.Input = tableSource{table: input.Table{Description: data, Blocks: share(training), Validation: share(validation)}}
			return construct(env)
		}
	}
	p := Plugin
	p.Input, p.Worker, p.Master = input.Need{}, feed(p.Worker), feed(p.Master)
	return p
}

// leaveOut is an interceptor that acts as a partial barrier does.
func leaveOut(absent func(*core.Step) core.TaskID) []plugins.Plugin {
	before := func(step *core.Step) error {
		next, skipped := step.Results, absent(step)
		step.Absent = []core.TaskID{skipped}
		step.Results = func() (core.TaskID, core.Result, error) {
			if worker, result, err := next(); worker != skipped || err != nil {
				return worker, result, err
			}
			return next()
		}
		return nil
	}
	return []plugins.Plugin{{Name: "leave-out", Interceptor: func(*plugins.Env) (core.Interceptor, error) {
		return core.Interceptor{BeforeIteration: before, State: core.Stateless}, nil
	}}}
}
