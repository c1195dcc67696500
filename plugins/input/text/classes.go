package text

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/guagua-go/guagua/plugins/input/text/internal/dialect"
	"github.com/guagua-go/guagua/plugins/input/text/internal/number"
)

const maxClasses = 100_000

// className returns the one spelling of a label's class.
func className(cell []byte, mark byte) (string, error) {
	value, err := number.Parse(cell, mark)
	switch {
	case err == number.ErrRange, math.Abs(value) >= 1<<53:
		return "", errors.New("too large a number to be told from its neighbours as a class; put a letter before it")
	case err == nil && value == 0:
		return "0", nil // not "-0"
	case err == nil:
		return strconv.FormatFloat(value, 'f', -1, 64), nil
	case dialect.Missing(cell):
		return "", errors.New("missing")
	case !utf8.Valid(cell):
		return "", errors.New("not UTF-8; save the file as UTF-8")
	}
	return string(norm.NFC.Bytes(cell)), nil
}

func (p *Plan) checkClassCount(count int) error {
	if count <= maxClasses {
		return nil
	}
	return fmt.Errorf("the label, %s, has more than the limit of %d classes; choose the column that holds the class with --label",
		p.Layout.refer(p.Layout.label()), maxClasses)
}

// checkSpellings refuses two classes that look like one typed in two ways.
// Single letters, such as a and A, may well be two.
func (p *Plan) checkSpellings(classes []string) error {
	seen := make(map[string]string, len(classes))
	for _, class := range classes {
		key := fold(strings.TrimRight(norm.NFKC.String(class), "."))
		if other, ok := seen[key]; ok && utf8.RuneCountInString(key) > 1 {
			return fmt.Errorf("the label, %s, has both %s and %s; spell them alike if they are one class, or rename one if they are two",
				p.Layout.refer(p.Layout.label()), excerpt(other), excerpt(class))
		}
		seen[key] = class
	}
	return nil
}

// sortClasses sorts by value if every class is a number, which it reports, and otherwise as text.
func sortClasses(classes []string) (numeric bool) {
	values := make(map[string]float64, len(classes))
	for _, class := range classes {
		value, err := number.Parse([]byte(class), '.')
		if err != nil || strconv.FormatFloat(value, 'f', -1, 64) != class {
			slices.Sort(classes)
			return false
		}
		values[class] = value
	}
	slices.SortFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	return true
}

// A dictionary numbers names in the order in which it first sees them.
type dictionary struct {
	names   []string
	indices map[string]int
}

// addAll returns the index of each name.
func (d *dictionary) addAll(names []string) []float64 {
	if d.indices == nil {
		d.indices = map[string]int{}
	}
	indices := make([]float64, len(names))
	for i, name := range names {
		index, ok := d.indices[name]
		if !ok {
			index = len(d.names)
			d.indices[name], d.names = index, append(d.names, name)
		}
		indices[i] = float64(index)
	}
	return indices
}

// relabel replaces each label with what indices has at that place.
func relabel(labels, indices []float64) {
	for i, label := range labels {
		labels[i] = indices[int(label)]
	}
}
