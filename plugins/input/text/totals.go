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
	Values, Sums []float64
	// Word is one of totalWords as the last row spells it, in Column, or else empty.
	Word   string
	Column int
}

// ending describes the last chunk, once it has been measured.
func (l *loader) ending() (e ending) {
	watched, lastRow := min(l.width, mostWatched), -1
	e.Sums = make([]float64, watched+1)
	for which := range l.parts {
		b := &l.parts[which]
		if b.Rows == 0 || watched == 0 {
			continue
		}
		for j := range watched {
			if which == training && b.Weights == nil {
				m := l.gauge.features[j]
				e.Sums[j] += m.Weight * (m.First + m.Mean)
			} else {
				e.Sums[j] += sumNumbers(b.Features[j:], l.width)
			}
		}
		e.Sums[watched] += sumNumbers(b.Labels, 1)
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

func sumNumbers(values []float64, stride int) (sum float64) {
	for at := 0; at < len(values); at += stride {
		if !math.IsNaN(values[at]) {
			sum += values[at]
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
			e.Sums[j] += sum
		}
		s.Endings[last] = e
	}
}

// addsUp reports whether most of the last row's numbers are the sums of those
// above them, and that is unlikely to be chance. Others may be means.
func (e *ending) addsUp() bool {
	const fewRows, manyRows, rounding = 4, 20, 1e-4
	numbers, sums := 0, 0
	for j, value := range e.Values {
		if math.IsNaN(value) || value == 0 {
			continue
		}
		// A 1 is also the sum of a column that has just one other.
		if numbers++; value != 1 && math.Abs(e.Sums[j]-2*value) <= rounding*math.Abs(value) {
			sums++
		}
	}
	return 2*sums > numbers && (e.Rows > manyRows || e.Rows > fewRows && sums > 1)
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
