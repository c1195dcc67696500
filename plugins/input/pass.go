package input

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Pass goes over a table's blocks on several threads, with a result that
// depends on neither their number nor their timing. It cuts the blocks into
// parts that depend on the blocks alone, sums up each part in a T of its own,
// and merges those in order.
type Pass[T any] struct {
	blocks  Blocks
	parts   int
	readers []Reader // by thread
	sums    []T      // likewise
}

// NewPass returns a pass that can be run again and again. More parts keep more
// threads busy, at the cost of one merge each. Each thread gets one T.
func NewPass[T any](blocks Blocks, parts, threads int, newSum func() T) *Pass[T] {
	p := &Pass[T]{blocks: blocks, parts: min(parts, blocks.Len())}
	for range min(threads, p.parts) {
		p.readers, p.sums = append(p.readers, blocks.Reader()), append(p.sums, newSum())
	}
	return p
}

// Run calls add for each block and its index, concurrently for different sums.
// After each part it calls merge, in order and one call at a time, which must
// leave the sum as good as new. After an error the pass is of no more use.
func (p *Pass[T]) Run(add func(sum T, index int, block Block), merge func(sum T)) error {
	var (
		mu     sync.Mutex
		turn   = sync.NewCond(&mu)
		merged int
		failed bool
	)
	// finish waits for a part's turn to be merged, and reports whether to go on.
	finish := func(part int, sum T, ok bool) bool {
		mu.Lock()
		defer mu.Unlock()
		defer turn.Broadcast()
		for failed = failed || !ok; merged < part && !failed; {
			turn.Wait()
		}
		if !failed {
			merge(sum)
			merged++
		}
		return !failed
	}
	work := func(thread int) (err error) {
		for part, going := thread, true; part < p.parts && going; part += len(p.sums) {
			err = p.addPart(part, thread, add)
			going = finish(part, p.sums[thread], err == nil)
		}
		return err
	}
	if len(p.sums) == 1 {
		return work(0)
	}
	var threads errgroup.Group
	for thread := range p.sums {
		threads.Go(func() error { return work(thread) })
	}
	return threads.Wait()
}

func (p *Pass[T]) addPart(part, thread int, add func(T, int, Block)) error {
	n := p.blocks.Len()
	for i := part * n / p.parts; i < (part+1)*n/p.parts; i++ {
		block, err := p.readers[thread](i)
		if err != nil {
			return err
		}
		add(p.sums[thread], i, block)
	}
	return nil
}
