package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
)

const (
	// windowBytes is about how much of a worker's share is shuffled at once.
	windowBytes = 16 << 20
	// mostCuts bounds how often an epoch reads a block.
	mostCuts = 8
)

// A sampler deals a worker's rows into batches, each row once in an epoch. Every
// batch has the same fraction of every worker's rows.
//
// Blocks may be on disk, so an epoch goes through them in windows. The share is
// cut into stretches, and a window is one piece from each stretch, with all their
// rows shuffled: a fair sample even of a sorted file. A piece is a whole block,
// unless a window would then have too few for every class to be in it.
//
// The sampler only remembers what it could work out again, so a batch depends on
// its number and on nothing that came before.
type sampler struct {
	*plan
	worker int
	read   input.Reader
	pieces []piece
	count  int // of rows

	epoch   int
	windows []window
	// shuffled holds the rows of windows[loaded], if that is not negative.
	shuffled rows
	loaded   int
}

// A piece is some rows of a block.
type piece struct{ block, from, to int }

type window struct {
	pieces []piece
	// from and to are the places in the epoch that its rows take.
	from, to int
	seed     uint64
}

// newSampler makes windows of about budget bytes, and if it can, from at least
// leastPieces places.
func newSampler(p *plan, worker int, blocks input.Blocks, budget, leastPieces int) *sampler {
	s := &sampler{plan: p, worker: worker, read: blocks.Reader(), epoch: -1}
	for i := range blocks.Len() {
		s.count += blocks.Rows(i)
	}
	rowBytes := 4*p.inputs() + 16
	s.windows = make([]window, s.count*rowBytes/budget+1)
	for i := range blocks.Len() {
		n, cuts := blocks.Rows(i), min(leastPieces*len(s.windows)/blocks.Len()+1, len(s.windows), mostCuts)
		for cut := range cuts {
			s.pieces = append(s.pieces, piece{i, cut * n / cuts, (cut + 1) * n / cuts})
		}
	}
	return s
}

// batch calls use with the rows of a batch, in one call for each window.
func (s *sampler) batch(number int, use func(rows) error) error {
	if epoch := number / s.batches; epoch != s.epoch {
		s.begin(epoch)
	}
	number %= s.batches
	from, to := number*s.count/s.batches, (number+1)*s.count/s.batches
	for i, w := range s.windows {
		from, to := max(from, w.from), min(to, w.to)
		if from >= to {
			continue
		}
		if err := s.load(i); err != nil {
			return err
		}
		if err := use(s.shuffled.slice(from-w.from, to-w.from, s.inputs())); err != nil {
			return err
		}
	}
	return nil
}

// begin deals the pieces into an epoch's windows.
func (s *sampler) begin(epoch int) {
	s.epoch, s.loaded = epoch, -1
	clear(s.windows)
	random := s.random(s.worker, epoch)
	for stretch := range slices.Chunk(s.pieces, len(s.windows)) {
		for i, to := range random.Perm(len(s.windows))[:len(stretch)] {
			s.windows[to].pieces = append(s.windows[to].pieces, stretch[i])
		}
	}
	place := 0
	for i := range s.windows {
		w := &s.windows[i]
		w.from, w.seed = place, random.Uint64()
		for _, p := range w.pieces {
			place += p.to - p.from
		}
		w.to = place
	}
}

func (s *sampler) load(index int) error {
	if index == s.loaded {
		return nil
	}
	w, width := s.windows[index], s.inputs()
	n := w.to - w.from
	if n > len(s.shuffled.targets) {
		s.shuffled = makeRows(n+n/16, width) // other windows may be a little larger
	}
	places := rand.New(rand.NewPCG(w.seed, 0)).Perm(n)
	for _, p := range w.pieces {
		block, err := s.read(p.block)
		if err != nil {
			return err
		}
		for i, place := range places[:p.to-p.from] {
			s.shuffled.slice(place, place+1, width).fill(&block, p.from+i, width)
		}
		places = places[p.to-p.from:]
	}
	s.loaded = index
	return nil
}
