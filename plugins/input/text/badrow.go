package text

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
	"github.com/guagua-go/guagua/plugins/input/text/internal/number"
	"github.com/guagua-go/guagua/plugins/input/text/internal/source"
)

var errExtraCells = errors.New("too many cells")

// A badRow is where and why a parser stopped.
type badRow struct {
	line   []byte
	offset int // of line in its chunk
	column int
	cause  error
}

func (b *badRow) Error() string { return b.cause.Error() }

// explain says where a bad row is, what is wrong with it, and the way out.
func (p *Plan) explain(chunk source.Chunk, bad *badRow) error {
	l := &p.Layout
	offset := chunk.Offset + int64(bad.offset)
	position := chunk.File.Position(offset)
	cells, err := l.Dialect.Split(bad.line)
	if err != nil {
		return fmt.Errorf("%s, column %d: %w", position, len(cells)+1, err)
	}
	top := offset == chunk.File.Start
	if width := len(l.Columns); len(cells) < width || len(dialect.Filled(cells)) > width {
		advice := "mend or remove the row"
		if top {
			advice += "; if it is a title, start it with \"# \"; if the separator is wrong, set guagua.data.separator"
		}
		return fmt.Errorf("%s has %s where the table has %d (%v); %s", position, plural(len(cells), "column"), width, l.Dialect, advice)
	}
	c := l.column(chunk.Index, bad.column)
	position += fmt.Sprintf(", column %d", bad.column+1)
	if l.Header {
		position += " (" + excerpt(c.Name) + ")"
	}
	cell := cells[bad.column]
	err = fmt.Errorf("%s: %w, or %s", position, l.cellError(cell, bad.cause), p.wayOut(c, cell))
	if top && !l.Header && !dialect.Missing(cell) {
		return fmt.Errorf("%w; if this line is a header, set guagua.data.header=true", err)
	}
	return err
}

// cellError says what is wrong with a cell, and how to mend it.
func (l *layout) cellError(cell []byte, cause error) error {
	text := excerpt(string(cell))
	switch {
	case len(cell) == 0:
		return errors.New("the cell is empty; fill it in, remove the row")
	case dialect.Missing(cell):
		return fmt.Errorf("%s is a missing or infinite value; replace it, remove the row", text)
	case cause == number.ErrRange:
		return fmt.Errorf("%s is %w; correct it", text, cause)
	case cause != number.ErrSyntax:
		return fmt.Errorf("%s is %w", text, cause)
	}
	other := '.' + ',' - l.Dialect.Mark
	if _, err := number.Parse(cell, other); err == nil {
		return fmt.Errorf("%s is %w with a decimal %s; set guagua.data.decimal=%s, save the numbers without thousands separators",
			text, cause, dialect.MarkName(l.Dialect.Mark), dialect.MarkName(other))
	}
	if hasDigit(cell) && !bytes.ContainsFunc(cell, unicode.IsLetter) {
		return fmt.Errorf("%s is %w; write it plainly, like -1234%c5, without thousands separators, units or other signs", text, cause, l.Dialect.Mark)
	}
	return fmt.Errorf("%s is %w; correct it", text, cause)
}

// wayOut says how to do without a column.
func (p *Plan) wayOut(c column, cell []byte) string {
	if c.Slot == labelSlot {
		return "choose another column with --label"
	}
	advice := "leave the column out with --ignore " + shellWord(c.Name)
	if p.Need.Label == input.Class && !dialect.Missing(cell) && !hasDigit(cell) {
		advice += ", or make it the label with --label " + shellWord(c.Name)
	}
	return advice
}

func hasDigit(cell []byte) bool { return bytes.ContainsAny(cell, "0123456789") }
