package text

import (
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
	"github.com/guagua-go/guagua/plugins/input/text/internal/number"
	"github.com/guagua-go/guagua/plugins/input/text/internal/slab"
	"github.com/guagua-go/guagua/plugins/input/text/internal/source"
)

// A parser turns chunks into blocks, on one thread.
type parser struct {
	plan     *Plan
	dialect  dialect.Dialect
	memory   *slab.Carver
	features int

	file      *source.File
	steps     []step // for each column of file
	lines     [][]byte
	spellings map[string]int // indices in classes

	// What the last chunk held. A class label is an index in classes.
	block   input.Block
	moments moments
	classes []string
}

// A step says where a column goes.
type step struct {
	slot int
	run  int // how many features, from this one on, go to adjacent slots
}

func newParser(plan *Plan, memory *slab.Carver) *parser {
	return &parser{
		plan:      plan,
		dialect:   plan.Layout.Dialect,
		memory:    memory,
		features:  len(plan.Layout.features()),
		steps:     make([]step, len(plan.Layout.Columns)),
		spellings: map[string]int{},
	}
}

// parse makes a block of the chunk's rows, and measures it while it is in cache.
func (p *parser) parse(chunk source.Chunk) error {
	if chunk.File != p.file {
		p.file = chunk.File
		p.planSteps(chunk.Index)
	}
	clear(p.spellings)
	p.classes = p.classes[:0]
	text := chunk.Text[:len(chunk.Text):len(chunk.Text)]
	p.findRows(text)
	if err := p.allocate(len(p.lines), len(text)); err != nil {
		return err
	}
	for i, line := range p.lines {
		if bad := p.parseRow(i, line); bad != nil {
			bad.line, bad.offset = line, len(text)-cap(line)
			return bad
		}
	}
	if p.block.Rows > 0 {
		p.moments.measure(p.block.Features, p.features)
	}
	return nil
}

func (p *parser) planSteps(file int) {
	next := step{slot: ignoredSlot}
	for i := len(p.steps) - 1; i >= 0; i-- {
		s := step{slot: p.plan.Layout.column(file, i).Slot}
		if s.slot >= 0 {
			if s.run = 1; next.slot == s.slot+1 {
				s.run += next.run
			}
		}
		p.steps[i], next = s, s
	}
}

// findRows collects the lines that are not empty. It ends with one that is too
// short to be a row, so that a bad file cannot claim more memory than a good one.
func (p *parser) findRows(text []byte) {
	p.lines = p.lines[:0]
	for len(text) > 0 {
		var line []byte
		if line, text = source.CutLine(text); p.dialect.Empty(line) {
			continue
		}
		if p.lines = append(p.lines, line); len(line) < len(p.steps)-1 {
			return
		}
	}
}

func (p *parser) allocate(rows, bytes int) error {
	features, labels := rows*p.features, 0
	if p.plan.Need.Label != "" {
		labels = rows
	}
	memory, err := p.memory.Take(features+labels, bytes)
	if err != nil {
		return err
	}
	p.block = input.Block{Rows: rows, Features: memory[:features:features]}
	if labels > 0 {
		p.block.Labels = memory[features:]
	}
	return nil
}

func (p *parser) parseRow(row int, line []byte) *badRow {
	features := p.block.Features[row*p.features:][:p.features]
	cells := p.dialect.Cells(line)
	for column := 0; column < len(p.steps); {
		s := p.steps[column]
		if s.run > 0 {
			if n := cells.Numbers(features[s.slot:][:s.run]); n > 0 {
				column += n
				continue
			}
		}
		cell, err := cells.Next()
		switch {
		case err != nil, s.slot == ignoredSlot:
		case s.slot == labelSlot:
			p.block.Labels[row], err = p.parseLabel(cell)
		default:
			features[s.slot], err = number.Parse(cell, p.dialect.Mark)
		}
		if err != nil {
			return &badRow{column: column, cause: err}
		}
		column++
	}
	if !cells.RestEmpty() {
		return &badRow{column: len(p.steps), cause: errExtraCells}
	}
	return nil
}

func (p *parser) parseLabel(cell []byte) (float64, error) {
	if p.plan.Need.Label == input.Number {
		return number.Parse(cell, p.dialect.Mark)
	}
	index, ok := p.spellings[string(cell)]
	if !ok {
		class, err := className(cell, p.dialect.Mark)
		if err != nil {
			return 0, err
		}
		index = len(p.classes)
		p.spellings[string(cell)], p.classes = index, append(p.classes, class)
	}
	return float64(index), nil
}
