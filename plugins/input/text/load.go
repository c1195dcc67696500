package text

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/slab"
	"github.com/guagua-go/guagua/plugins/input/text/internal/source"
)

// Load parses the rows of a worker, counted from 1, into memory from alloc or,
// if that is nil, ordinary memory. What alloc returns must not move later.
// Progress, if it is not nil, is called for every chunk read. Both may be
// called from any goroutine. Of several bad rows, Load reports the first.
func (p *Plan) Load(worker, threads int, alloc input.Allocator, progress func()) (*Share, error) {
	if p.Need.Form != input.AsTable {
		return nil, errors.New("the input was not planned as a table")
	}
	pieces, err := p.share(worker)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, piece := range pieces {
		size += piece.Size()
	}
	threads = max(1, min(threads, int(size/source.ChunkSize)+1))
	l := &loader{
		plan:   p,
		memory: slab.New(alloc, size),
		reader: source.NewReader(pieces, source.ChunkSize, progress),
		latest: make(chan error, 1),
		share:  &Share{need: p.Need, threads: threads},
	}
	defer l.reader.Close()
	l.latest <- nil
	inParallel(threads, func(int) { l.work() })
	if err := <-l.latest; err != io.EOF {
		return nil, err
	}
	l.share.Summary.Classes = l.classes.names
	return l.share, nil
}

func inParallel(threads int, work func(thread int)) {
	var others sync.WaitGroup
	for thread := 1; thread < threads; thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
}

// A loader reads chunks in order, parses them in parallel, and adds them to
// the share in order again, so that threads and timing change nothing.
type loader struct {
	plan   *Plan
	memory *slab.Carver

	mu      sync.Mutex
	reader  *source.Reader
	readErr error
	latest  chan error // receives the outcome of all chunks up to the last one read

	// These belong to the thread that has received the previous chunk's outcome.
	share   *Share
	classes dictionary
}

// work parses chunks until the first error, which is io.EOF if all goes well.
func (l *loader) work() {
	parser := newParser(l.plan, l.memory)
	var buffer []byte
	for {
		outcome := make(chan error, 1)
		chunk, previous, err := l.read(buffer, outcome)
		if err == nil {
			buffer, err = chunk.Text, parser.parse(chunk)
		}
		if earlier := <-previous; earlier != nil {
			err = earlier
		} else if err == nil {
			err = l.add(parser)
		} else if bad, ok := errors.AsType[*badRow](err); ok {
			err = l.plan.explain(chunk, bad)
		}
		if outcome <- err; err != nil {
			return
		}
	}
}

// read returns the next chunk, and where the outcome of those before it will come.
func (l *loader) read(buffer []byte, outcome chan error) (chunk source.Chunk, previous <-chan error, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	previous, l.latest = l.latest, outcome
	if l.readErr == nil {
		chunk, l.readErr = l.reader.Next(buffer)
	}
	return chunk, previous, l.readErr
}

// add appends the block that a parser has just made.
func (l *loader) add(p *parser) error {
	if p.block.Rows == 0 {
		return nil
	}
	if l.plan.Need.Label == input.Class {
		relabel(p.block.Labels, l.classes.addAll(p.classes))
		if err := l.plan.checkClassCount(len(l.classes.names)); err != nil {
			return fmt.Errorf("%s: %w", p.file.Name, err)
		}
	}
	l.share.Summary.Moments.merge(&p.moments)
	l.share.blocks = append(l.share.blocks, p.block)
	return nil
}
