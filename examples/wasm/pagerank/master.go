package main

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/vec"
)

type shares = iter.Seq2[guagua.TaskID, share]

type master struct {
	env                *guagua.Env
	damping, tolerance float64
}

func newMaster(env *guagua.Env) (guagua.Computable, error) {
	m := master{env, damping.Get(env), tolerance.Get(env)}
	return guagua.Computable{Compute: guagua.Master(m.update), Finish: guagua.Final(m.finish), State: guagua.Stateless}, nil
}

func (m master) update(step *guagua.Step, last ranking, results shares) (ranking, error) {
	census, inflow, present := newNodes(), make([]float64, len(last.Ranks)), 0
	for _, s := range results {
		eachName(s.Names, func(number int, name []byte) { census.add(name, s.Degrees[number]) })
		vec.Add(inflow, s.Inflow)
		present++
	}
	switch {
	case present < step.Workers: // part of the graph is missing, so try again
		return last, nil
	case last.Ranks == nil:
		return evenRanking(census)
	}
	change := m.advance(last, inflow)
	m.env.Metric("change", change)
	last.Converged = change <= m.tolerance
	step.SetHalt(last.Converged)
	return last, nil
}

func evenRanking(census *nodes) (ranking, error) {
	n := len(census.degrees)
	if n == 0 {
		return ranking{}, errors.New("the input has no edges")
	}
	return ranking{Names: census.names, Degrees: census.degrees, Ranks: slices.Repeat([]float64{1 / float64(n)}, n)}, nil
}

// advance replaces the ranks, and returns how far they moved in all.
func (m master) advance(r ranking, inflow []float64) (change float64) {
	// What no edge carried is shared evenly: the jumps, and the ranks of the
	// nodes that no edge leaves.
	even := (1 - m.damping*vec.Sum(inflow)) / float64(len(inflow))
	for i, in := range inflow {
		rank := m.damping*in + even
		change += math.Abs(rank - r.Ranks[i])
		r.Ranks[i] = rank
	}
	return change
}

// A summary is the job's result.
type summary struct {
	Nodes     int   `msgpack:"nodes"`
	Edges     int64 `msgpack:"edges"`
	Converged bool  `msgpack:"converged"`
}

func (m master) finish(_ *guagua.Step, last ranking) (summary, error) {
	s := summary{Nodes: len(last.Ranks), Converged: last.Converged}
	var row []byte
	eachName(last.Names, func(number int, name []byte) {
		row = append(append(row[:0], name...), ' ')
		row = strconv.AppendFloat(row, last.Ranks[number], 'g', -1, 64)
		m.env.Emit(row)
		s.Edges += last.Degrees[number]
	})
	if !s.Converged {
		m.env.Log.Warn("the ranks have not converged: allow more iterations with -c")
	}
	return s, nil
}
