package text

import (
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/slab"
	"github.com/guagua-go/guagua/plugins/input/text/internal/spill"
)

// lazyBlocks are blocks of which those that memory has no room for are made from
// raw ones whenever they are read.
type lazyBlocks struct {
	encoder *encoder
	disk    *spill.File
	entries []entry
}

type entry struct {
	// Block has only Rows if there is no room for it.
	input.Block
	room bool
	// raw is nil once the block is ready. Its rows start at from.
	raw  *rawBlock
	from int
}

// cut makes the entries, in a way that depends on neither memory nor disk.
func (l *lazyBlocks) cut(raws []*rawBlock, memory *slab.Carver) error {
	e := l.encoder
	for _, raw := range raws {
		if !e.expands {
			l.entries = append(l.entries, entry{Block: raw.Block, room: raw.ticket == nil, raw: raw})
			continue
		}
		for from := 0; from < raw.Rows; from += e.blockRows() {
			next := entry{Block: input.Block{Rows: min(raw.Rows-from, e.blockRows())}, raw: raw, from: from}
			if shape := e.shape(raw.Block, next.Rows); raw.ticket == nil {
				floats, err := memory.Take(shape.Floats(), next.Rows)
				if err != nil {
					return err
				}
				if next.room = floats != nil; next.room {
					next.Block = shape.Carve(floats)
				}
			}
			l.entries = append(l.entries, next)
		}
	}
	return nil
}

// settle makes the blocks that have room, and returns the simplest form of all.
func (l *lazyBlocks) settle(threads int) input.Blocks {
	inParallel(threads, func(thread int) {
		for i := thread; i < len(l.entries); i += threads {
			switch e := &l.entries[i]; {
			case !e.room:
			case l.encoder.expands:
				l.encoder.expand(e.Block, e.raw.Block, e.from, new(Counts))
				e.raw = nil
			default:
				l.encoder.rewrite(&e.Block, new(Counts))
				e.raw = nil
			}
		}
	})
	if slices.ContainsFunc(l.entries, func(e entry) bool { return !e.room }) {
		return l
	}
	blocks := make(input.InMemory, len(l.entries))
	for i, e := range l.entries {
		blocks[i] = e.Block
	}
	return blocks
}

func (l *lazyBlocks) Len() int { return len(l.entries) }

func (l *lazyBlocks) Rows(i int) int { return l.entries[i].Rows }

func (l *lazyBlocks) Reader() input.Reader {
	var (
		stored, expanded []float64
		last             *rawBlock
		raw              input.Block // that of last
		counts           Counts
	)
	return func(i int) (_ input.Block, err error) {
		e := &l.entries[i]
		switch {
		case e.room:
			return e.Block, nil
		case e.raw == last:
		case e.raw.ticket == nil:
			last, raw = e.raw, e.raw.Block
		default:
			if raw, err = l.disk.Read(e.raw.ticket, &stored); err != nil {
				last = nil
				return input.Block{}, err
			}
			if last = e.raw; !l.encoder.expands {
				l.encoder.rewrite(&raw, &counts)
			}
		}
		if !l.encoder.expands {
			return raw, nil
		}
		shape := l.encoder.shape(raw, e.Rows)
		expanded = resize(expanded, shape.Floats())
		block := shape.Carve(expanded)
		l.encoder.expand(block, raw, e.from, &counts)
		return block, nil
	}
}
