package wasm_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// No edge leaves e or reaches d, f has a loop, and a has two edges to b.
const goGraph = "# from to\na b\na c\nb c\nc a\nd c\nc e\n\nf f\nd\te\na b\n"

func TestPageRank(t *testing.T) {
	module, edges := testenv.Make(t, "pagerank"), testenv.File(t, "edges.txt", goGraph)
	// The ranks are those of networkx 3.6.1, for a MultiDiGraph.
	for _, c := range []struct {
		damping, workers string
		ranks            []float64
	}{
		{"0.85", "3", []float64{0.138278117411, 0.12580364727, 0.213722517664, 0.047446047404, 0.158442687558, 0.316306982693}},
		{"0.5", "1", []float64{0.154017857143, 0.149553571429, 0.223214285714, 0.098214285714, 0.178571428571, 0.196428571429}},
	} {
		r, words := goEmitted(t, module, "-i", edges, "--workers", c.workers, "-D", "pagerank.damping="+c.damping)
		if !r.Halted || string(r.Result) != `{"nodes":6,"edges":9,"converged":true}` {
			t.Errorf("halted is %v, with the result %s", r.Halted, r.Result)
		}
		names, ranks := "", []float64{}
		for row := range slices.Chunk(words, 2) {
			names, ranks = names+row[0], append(ranks, goMust(strconv.ParseFloat(row[1], 64)))
		}
		goExpect(t, "the nodes", names, "^abcdef$")
		goExpectNear(t, "the ranks", 1e-8, ranks, c.ranks...)
	}
}

func TestPageRankRefusesWhatIsNoGraph(t *testing.T) {
	module := testenv.Make(t, "pagerank")
	for text, want := range map[string]string{"a b\nb c 0.5\n": "edges.txt line 2: this is not an edge", "# empty\n": "no edges"} {
		goExpect(t, "the error", testenv.Try(t, module, "-i", testenv.File(t, "edges.txt", text)).Error, want)
	}
}
