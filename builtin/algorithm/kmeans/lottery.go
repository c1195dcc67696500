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

// A lottery draws some of a worker's rows.
type lottery struct {
	size int
	seed uint64

	mu      sync.Mutex
	tickets []ticket
	bar     float64 // no higher key can win
}

func newLottery(size int, random *rand.Rand) *lottery {
	return &lottery{size: size, seed: random.Uint64(), bar: math.MaxFloat64}
}

// enter is a visitor. A row's stake is its weight times its squared distance,
// or its weight alone if there are no distances.
func (l *lottery) enter(index int, block input.Block, distances []float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	random, width := rand.New(rand.NewPCG(l.seed, uint64(index))), len(block.Features)/block.Rows
	for i := range block.Rows {
		stake := 1.0
		if distances != nil {
			stake = distances[i]
		}
		if block.Weights != nil {
			stake *= block.Weights[i]
		}
		if key := random.ExpFloat64() / stake; stake > 0 && key <= l.bar {
			l.tickets = append(l.tickets, ticket{key, slices.Clone(rowOf(block.Features, i, width))})
		}
		if len(l.tickets) == 2*l.size {
			l.tickets = winners(l.tickets, l.size)
			l.bar = l.tickets[l.size-1].Key
		}
	}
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
