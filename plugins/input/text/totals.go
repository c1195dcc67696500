package text

import (
	"fmt"
	"math"
	"slices"
)

// totalWords are what spreadsheets and reports call a row of sums, in lower case.
var totalWords = []string{
	"total", "totals", "total:", "grand total", "subtotal", "sum",
	"gesamt", "gesamtergebnis", "insgesamt", "summe", "totaal", "totale", "total général", "total general",
}

// mostWatched is how many features are enough to tell a row of totals.
const mostWatched = 32

// An ending is what shows whether some rows of a file end with their totals.
type ending struct {
	Last place
	Rows int64
	// Values are the last row's, and Sums are over all rows, that one too. They are
	// of the first features and then the label.
	Values []float64
	Sums   []sums
	// Word is one of totalWords as the last row spells it, in Column, or else empty.
	Word   string
	Column int
}

// sums are those of a column's numbers, and of their squares.
type sums struct{ Plain, Squares float64 }

func (s *sums) add(other sums) { s.Plain, s.Squares = s.Plain+other.Plain, s.Squares+other.Squares }

// totalledBy reports whether one of the numbers is the sum of several others. If
// it only repeats the one other that is not 0, it has half of the squares too.
func (s sums) totalledBy(value float64) bool {
	const rounding = 1e-4
	isHalf := func(part, whole float64) bool { return math.Abs(whole-2*part) <= rounding*math.Abs(part) }
	return isHalf(value, s.Plain) && !isHalf(value*value, s.Squares)
}

// ending describes the last chunk, once it has been measured.
func (l *loader) ending() (e ending) {
	watched, lastRow := min(l.width, mostWatched), -1
	e.Sums = make([]sums, watched+1)
	for which := range l.parts {
		b := &l.parts[which]
		if b.Rows == 0 || watched == 0 {
			continue
		}
		for j := range watched {
			if which == training && b.Weights == nil {
				m := l.gauge.features[j]
				mean := m.First + m.Mean
				e.Sums[j].add(sums{m.Weight * mean, m.Squares + m.Weight*mean*mean})
			} else {
				e.Sums[j].add(sumNumbers(b.Features[j:], l.width))
			}
		}
		e.Sums[watched].add(sumNumbers(b.Labels, 1))
		e.Rows += int64(b.Rows)
		if i := b.Rows - 1; b.rows[i] > lastRow {
			lastRow, e.Last = b.rows[i], l.place(b.rows[i])
			if e.Values = append(slices.Clone(b.Features[i*l.width:][:watched]), missing); l.labelled {
				e.Values[watched] = b.Labels[i]
			}
		}
	}
	if e.Rows > 0 {
		e.Word, e.Column = l.totalWord(e.Values[:watched])
	}
	return e
}

func sumNumbers(values []float64, stride int) (sum sums) {
	for at := 0; at < len(values); at += stride {
		if value := values[at]; !math.IsNaN(value) {
			sum.add(sums{value, value * value})
		}
	}
	return sum
}

// totalWord returns the first of totalWords among a row's first features, and its column.
func (p *parser) totalWord(features []float64) (word string, column int) {
	for i, c := range p.plan.Layout.Columns {
		if !isFeature(c) || c.Slot >= len(features) {
			continue
		}
		if value := features[c.Slot]; math.IsNaN(value) && codeOf(value) >= 0 {
			if name := p.vocabularies[i].all()[codeOf(value)]; slices.Contains(totalWords, fold(name)) {
				return name, i
			}
		}
	}
	return "", 0
}

// addEnding adds that of the rows that come next.
func (s *Summary) addEnding(e ending) {
	switch last := len(s.Endings) - 1; {
	case e.Rows == 0:
	case last < 0 || s.Endings[last].Last.File != e.Last.File:
		s.Endings = append(s.Endings, e)
	default:
		e.Rows, e.Sums = e.Rows+s.Endings[last].Rows, slices.Clone(e.Sums)
		for j, sum := range s.Endings[last].Sums {
			e.Sums[j].add(sum)
		}
		s.Endings[last] = e
	}
}

// addsUp reports whether most of the last row's numbers are the sums of those
// above them, and that is unlikely to be chance. Others may be means.
func (e *ending) addsUp() bool {
	const fewRows, manyRows = 4, 20
	numbers, totals := 0, 0
	for j, value := range e.Values {
		if math.IsNaN(value) || value == 0 {
			continue
		}
		if numbers++; e.Sums[j].totalledBy(value) {
			totals++
		}
	}
	return 2*totals > numbers && (e.Rows > manyRows || e.Rows > fewRows && totals > 1)
}

// checkTotals refuses a file that ends with a row of totals.
func (p *Plan) checkTotals(s *Summary) error {
	const wayOut = "remove the row or, if it is data, move it up"
	for _, e := range s.Endings {
		if e.Word != "" && s.onlyEndsFiles(e.Word, e.Column) {
			return fmt.Errorf("%s: %s marks the last row as a row of totals; %s", p.cellPosition(e.Last, e.Column), excerpt(e.Word), wayOut)
		}
		if e.addsUp() {
			return fmt.Errorf("%s: the last row holds the sums of the rows above it, like a row of totals; %s", p.position(e.Last), wayOut)
		}
	}
	return nil
}

// onlyEndsFiles reports whether a column has a word in no rows but the last of files.
func (s *Summary) onlyEndsFiles(name string, column int) bool {
	words := s.Tallies[column].Words
	rows := words[slices.IndexFunc(words, func(w word) bool { return w.Name == name })].Rows
	others := rows[training] + rows[validation]
	for _, e := range s.Endings {
		if e.Word == name && e.Column == column {
			others--
		}
	}
	return others == 0
}
