package dialect

import (
	"bytes"
	"cmp"
	"fmt"
)

// DecideMark sets the decimal mark, unless the user has. It looks only at the
// lines from each file's Start on, and at the columns that are used.
func (s *Sample) DecideMark(used func(file, column int) bool) error {
	if s.Mark != 0 {
		return nil
	}
	points, commas := s.evidenceFor('.', used), s.evidenceFor(',', used)
	var doubt *evidence
	switch {
	case commas.sure > points.sure:
		s.Mark = ','
	case points.sure > 0:
		s.Mark = '.'
	case commas.doubtful != nil:
		doubt = commas
	case points.doubtful != nil && (s.Separator == ";" || s.Separator != "," && points.wholes > 0):
		// Places where a point groups thousands do not separate with commas, and favour
		// semicolons. Elsewhere, three decimals in every number are a fixed format.
		doubt = points
	}
	if doubt != nil {
		return fmt.Errorf("%s, column %d: %q may have a fraction or a thousands separator; set guagua.data.decimal=%s if it is a fraction, or else save the numbers without thousands separators",
			doubt.head.position(doubt.offset), doubt.column+1, doubt.doubtful, MarkName(doubt.mark))
	}
	s.Mark = cmp.Or(s.Mark, '.')
	return nil
}

// evidence is what speaks for one decimal mark.
type evidence struct {
	mark   byte
	sure   int // numbers in which the mark can only be decimal
	wholes int // numbers without the mark
	// doubtful is the first number in which it may group thousands, found at this place.
	doubtful []byte
	head     *head
	offset   int64
	column   int
}

func (s *Sample) evidenceFor(mark byte, used func(file, column int) bool) *evidence {
	e := &evidence{mark: mark}
	s.eachRow(func(file int, l line, row [][]byte) {
		for column, cell := range row[:s.Width] {
			switch {
			case !used(file, column) || !isNumber(cell):
			case bytes.IndexByte(cell, mark) < 0:
				e.wholes++
			case !MayGroupThousands(cell, mark):
				e.sure++
			case e.doubtful == nil:
				e.doubtful, e.head, e.offset, e.column = cell, s.heads[file], l.offset, column
			}
		}
	})
	return e
}

// MayGroupThousands reports whether a number has the shape of 1,234.
func MayGroupThousands(cell []byte, mark byte) bool {
	before, after, _ := bytes.Cut(bytes.TrimLeft(cell, "+-"), []byte{mark})
	return 1 <= len(before) && len(before) <= 3 && before[0] != '0' && len(after) == 3 && countDigits(after) == 3
}
