// PageRank ranks the nodes of a directed graph. Each line of input is an edge,
// "from to", or a comment that starts with #. An edge that is given twice counts
// twice. The ranks add up to 1, and go to the output folder as "node rank".
//
//	make && guagua run plugin.wasm -i edges.txt -D guagua.output.dir=ranks
//
// A node's edges may lie with any of the workers. So the first iteration is a
// census, from which the master numbers the nodes and counts their edges. Each
// later one is a step of the power method.
package main

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua"

var (
	damping = guagua.Float("pagerank.damping", 0.85, "The chance of following an edge, and not jumping to any node.").
		AtLeast("0").AtMost("1")
	tolerance = guagua.Float("pagerank.tolerance", 1e-10, "The job halts when the ranks change by no more than this in all.").
			AtLeast("0")
)

func init() {
	guagua.Register(guagua.Plugin{
		Name:       "pagerank",
		Summary:    "Ranks the nodes of a graph that has one edge on each line.",
		Options:    []guagua.Option{damping, tolerance},
		Input:      guagua.Need{Form: guagua.AsLines},
		Iterations: 1000,
		Worker:     newWorker,
		Master:     newMaster,
	})
}

// A ranking is the master's result. It holds all that the job knows, so neither
// side has state to save.
type ranking struct {
	// Names has the nodes in order, with spaces between. One run of bytes is
	// copied far faster than many strings.
	Names []byte `msgpack:"names"`
	// Degrees counts the edges that leave each node.
	Degrees []int64   `msgpack:"degrees"`
	Ranks   []float64 `msgpack:"ranks"`
	// Converged says that the last step changed the ranks by little enough.
	Converged bool `msgpack:"converged"`
}

// A share is a worker's result.
type share struct {
	// Names and Degrees are the census of the worker's own edges.
	Names   []byte  `msgpack:"names"`
	Degrees []int64 `msgpack:"degrees"`
	// Inflow, after the census, is the rank that they carry to each node.
	Inflow []float64 `msgpack:"inflow"`
}

func main() {}
