package kmeans

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// A ticket is a row with a random key: an exponential variate divided by the
// row's stake. The lowest keys are a draw without replacement in proportion to
// the stakes, so nobody needs to know their total.
type ticket struct {
	Key float64   `msgpack:"key"`
	Row []float64 `msgpack:"row"`
}

// winners returns the n tickets with the lowest keys, whatever order they came in.
func winners(tickets []ticket, n int) []ticket {
	slices.SortFunc(tickets, func(a, b ticket) int {
		if a.Key == b.Key {
			return slices.Compare(a.Row, b.Row)
		}
		return cmp.Compare(a.Key, b.Key)
	})
	return tickets[:min(n, len(tickets))]
}

// distinctRows returns the tickets' rows in order, each once.
func distinctRows(tickets []ticket) (rows [][]float64) {
	seen := map[string]bool{}
	for _, t := range tickets {
		if key, _ := binary.Append(nil, binary.LittleEndian, t.Row); !seen[string(key)] {
			seen[string(key)], rows = true, append(rows, t.Row)
		}
	}
	return rows
}

// A lottery draws some of a worker's rows. A row's stake is its weight times its
// squared distance from the nearest point, or its weight if there are no points.
type lottery struct {
	size   int
	points []float64
	seed   uint64

	mu      sync.Mutex
	tickets []ticket
	bar     float64 // no higher key can win
}

func newLottery(r request, random *rand.Rand) *lottery {
	return &lottery{size: r.Draw, points: r.Points, seed: random.Uint64(), bar: math.MaxFloat64}
}

// enter is a visitor.
func (l *lottery) enter(index int, block input.Block, nearest []int32) {
	random, width := rand.New(rand.NewPCG(l.seed, uint64(index))), len(block.Features)/block.Rows
	bar := math.MaxFloat64
	for i := range block.Rows {
		row, stake := rowOf(block.Features, i, width), [1]float64{1}
		if nearest != nil {
			vec.Distances(stake[:], row, rowOf(l.points, int(nearest[i]), width))
		}
		if block.Weights != nil {
			stake[0] *= block.Weights[i]
		}
		if key := random.ExpFloat64() / stake[0]; stake[0] > 0 && key <= bar {
			bar = l.offer(key, row)
		}
	}
}

// offer keeps a copy of a row that may win, and returns the bar.
func (l *lottery) offer(key float64, row []float64) float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if key <= l.bar {
		l.tickets = append(l.tickets, ticket{key, slices.Clone(row)})
	}
	if len(l.tickets) == 2*l.size {
		l.tickets = winners(l.tickets, l.size)
		l.bar = l.tickets[l.size-1].Key
	}
	return l.bar
}

// newRandom returns a task's generator for a request. Step.Rand would not do:
// a request may be repeated in a later iteration, and has a seed of its own.
func newRandom(env *plugins.Env, r request) *rand.Rand {
	var key [32]byte
	for i, word := range []int64{env.Seed, int64(seed.Get(env.Settings)), int64(env.ID), int64(r.Number)} {
		binary.LittleEndian.PutUint64(key[8*i:], uint64(word))
	}
	return rand.New(rand.NewChaCha8(key))
}
