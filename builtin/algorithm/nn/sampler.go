package nn

import (
	"math/rand/v2"

	"github.com/guagua-go/guagua/plugins/input"
)

// windowBytes is about how much of a worker's share is shuffled at once.
const windowBytes = 16 << 20

// A sampler deals a worker's rows into batches, each row once in an epoch. Every
// batch has the same fraction of every worker's rows.
//
// So that an epoch reads each block once, it goes through the blocks in windows.
// The share is cut into stretches, and a window is one block from each stretch,
// with all their rows shuffled: a fair sample even of a sorted file.
//
// The sampler only remembers what it could work out again, so a batch depends on
// its number and on nothing that came before.
type sampler struct {
	*plan
	worker int
	blocks input.Blocks
	read   input.Reader
	// count is the number of the worker's rows, and stretch of an epoch's windows.
	count, stretch int

	epoch   int
	windows []window
	// shuffled holds the rows of windows[loaded], if that is not negative.
	shuffled rows
	loaded   int
}

type window struct {
	blocks []int
	// from and to are the places in the epoch that its rows take.
	from, to int
	seed     uint64
}

func newSampler(p *plan, worker int, blocks input.Blocks, budget int) *sampler {
	s := &sampler{plan: p, worker: worker, blocks: blocks, read: blocks.Reader(), epoch: -1}
	for i := range blocks.Len() {
		s.count += blocks.Rows(i)
	}
	rowBytes := 4*p.inputs() + 16
	s.stretch = max(1, min(s.count*rowBytes/budget+1, blocks.Len()))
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

// begin deals the blocks into an epoch's windows.
func (s *sampler) begin(epoch int) {
	s.epoch, s.loaded, s.windows = epoch, -1, make([]window, s.stretch)
	random := s.random(s.worker, epoch)
	for first := 0; first < s.blocks.Len(); first += s.stretch {
		for i, offset := range random.Perm(s.stretch) {
			if first+offset < s.blocks.Len() {
				s.windows[i].blocks = append(s.windows[i].blocks, first+offset)
			}
		}
	}
	place := 0
	for i := range s.windows {
		w := &s.windows[i]
		w.from, w.seed = place, random.Uint64()
		for _, block := range w.blocks {
			place += s.blocks.Rows(block)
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
	if n > len(s.shuffled.labels) {
		s.shuffled = makeRows(n+n/16, width) // other windows may be a little larger
	}
	places := rand.New(rand.NewPCG(w.seed, 0)).Perm(n)
	for _, i := range w.blocks {
		block, err := s.read(i)
		if err != nil {
			return err
		}
		for row, place := range places[:block.Rows] {
			s.shuffled.slice(place, place+1, width).fill(block, row, width)
		}
		places = places[block.Rows:]
	}
	s.loaded = index
	return nil
}
