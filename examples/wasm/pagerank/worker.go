package main

import (
	"bytes"
	"errors"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
)

type edge struct{ from, to int32 }

// A worker holds its edges by its own numbers for the nodes.
type worker struct {
	own   *nodes
	edges []edge
	// global maps those numbers to the master's, once it has given them.
	global []int
}

func newWorker(env *guagua.Env) (guagua.Computable, error) {
	w := &worker{own: newNodes()}
	err := env.EachLine(w.addEdge)
	return guagua.Computable{Compute: guagua.Worker(w.spread), State: guagua.Stateless}, err
}

func (w *worker) addEdge(line []byte) error {
	if line[0] == '#' {
		return nil
	}
	ends := bytes.Fields(line)
	if len(ends) != 2 {
		return errors.New(`this is not an edge: write two names with a space between, as in "a b"`)
	}
	w.edges = append(w.edges, edge{w.own.add(ends[0], 1), w.own.add(ends[1], 0)})
	return nil
}

// spread divides each node's rank among its edges.
func (w *worker) spread(_ *guagua.Step, last ranking) (share, error) {
	if last.Ranks == nil {
		return share{Names: w.own.names, Degrees: w.own.degrees}, nil
	}
	if w.global == nil {
		w.learnNumbers(last.Names)
	}
	inflow := make([]float64, len(last.Ranks))
	for _, e := range w.edges {
		from := w.global[e.from]
		inflow[w.global[e.to]] += last.Ranks[from] / float64(last.Degrees[from])
	}
	return share{Inflow: inflow}, nil
}

func (w *worker) learnNumbers(names []byte) {
	w.global = make([]int, len(w.own.degrees))
	eachName(names, func(number int, name []byte) {
		if own, ok := w.own.numbers[string(name)]; ok {
			w.global[own] = number
		}
	})
}
