package text

import (
	"bytes"
	"errors"
	"math"

	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
	"github.com/guagua-go/guagua/plugins/input/text/internal/number"
)

var (
	errMissing  = errors.New("missing")
	errNegative = errors.New("a negative weight; correct it")
)

// set reads a cell into the row.
func (p *parser) set(s *step, cell []byte) error {
	if s.Kind == words {
		return p.setWord(s, cell, bytes.TrimSpace)
	}
	if cell = bytes.TrimSpace(cell); len(cell) == 0 {
		return p.put(s, missing)
	}
	switch value, err := number.Parse(cell, p.plan.Layout.Dialect.Mark); {
	case err == nil:
		return p.put(s, value)
	case dialect.Missing(cell):
		return p.put(s, missing)
	case s.Kind == numbers || dialect.Quantity(cell):
		return err
	}
	return p.setWord(s, cell, bytes.TrimSpace)
}

// setWord reads a word into the row. Only a new spelling needs to be cleaned.
func (p *parser) setWord(s *step, spelling []byte, clean func([]byte) []byte) error {
	const mostSpellings = 1 << 14
	value, known := p.spellings[s.index][string(spelling)]
	if known {
		return p.put(s, value)
	}
	value = missing
	if cell := clean(spelling); !dialect.Missing(cell) && !(isLabel(s.column) && dialect.Infinite(cell)) {
		name, err := wordName(cell, p.plan.Layout.Dialect.Mark, isLabel(s.column))
		if err != nil {
			return err
		}
		value = wordValue(p.vocabularies[s.index].code(name))
	}
	if count := len(p.spellings[s.index]); count == 0 || count == mostSpellings {
		p.spellings[s.index] = map[string]float64{}
	}
	p.spellings[s.index][string(spelling)] = value
	return p.put(s, value)
}

func (p *parser) put(s *step, value float64) error {
	switch {
	case s.Slot >= 0:
		if p.row.features[s.Slot] = value; math.IsNaN(value) {
			p.marked[s.Slot] = true
		}
	case math.IsNaN(value) && codeOf(value) < 0:
		return errMissing
	case s.Slot == labelSlot:
		p.row.label = value
	case value < 0:
		return errNegative
	default:
		p.row.weight = value
	}
	return nil
}
