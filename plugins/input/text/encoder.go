package text

import (
	"math"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text/internal/spill"
	"github.com/guagua-go/guagua/plugins/vec"
)

// An encoder turns raw blocks into those that an algorithm sees.
type encoder struct {
	width   int
	targets []target // by slot; none if the raw blocks are sparse
	// firstIndex is what sparse raw blocks call feature 0.
	firstIndex int32
	// expands says that the result needs memory of its own.
	expands bool
	// label, if set, maps a raw label to its class's index.
	label func(float64) float64
	// means and scales, if set, standardise.
	means, scales []float64
}

// A target says what becomes of one raw value of a row.
type target struct {
	first, count int // of its features
	fill         float64
	// gaps says that a numeric column may have values to fill in.
	gaps bool
	// categories has the feature of each word's code, counted from first, or -1.
	// It is nil for a numeric column.
	categories []int
}

// add appends the target of a column whose words are those of a vocabulary.
func (e *encoder) add(c input.Column, vocabulary []string, gaps bool) {
	t := target{first: e.width, count: max(len(c.Categories), 1), fill: c.Fill, gaps: gaps}
	if len(c.Categories) > 0 {
		t.categories, e.expands = indicesIn(c.Categories, vocabulary), true
	}
	e.targets, e.width = append(e.targets, t), e.width+t.count
}

// indicesIn returns the index in a list of each name, or -1.
func indicesIn(list, names []string) []int {
	places := make(map[string]int, len(list))
	for i, name := range list {
		places[name] = i + 1
	}
	indices := make([]int, len(names))
	for i, name := range names {
		indices[i] = places[name] - 1
	}
	return indices
}

// blockRows returns the most rows that an expanded block may have.
func (e *encoder) blockRows() int { return max(1<<17/e.width, 1) }

// shape returns that of the expansion of so many rows of a raw block.
func (e *encoder) shape(raw input.Block, rows int) spill.Shape {
	return spill.Dense(rows, e.width, raw.Labels != nil, raw.Weights != nil)
}

// rewrite encodes a block in place, which an encoder that does not expand can do.
func (e *encoder) rewrite(b *input.Block, counts *Counts) {
	if b.Offsets != nil {
		e.trim(b, counts)
	}
	for j, t := range e.targets {
		for at := j; t.gaps && at < len(b.Features); at += e.width {
			if math.IsNaN(b.Features[at]) {
				b.Features[at] = t.fill
				counts.Filled++
			}
		}
	}
	e.finish(*b)
}

// trim drops from a sparse block the features that no training row has, and
// counts the others from 0.
func (e *encoder) trim(b *input.Block, counts *Counts) {
	var from, to int32
	for row := range b.Rows {
		for ; from < b.Offsets[row+1]; from++ {
			if j := b.Indices[from] - e.firstIndex; uint(j) < uint(e.width) {
				b.Indices[to], b.Features[to] = j, b.Features[from]
				to++
			}
		}
		b.Offsets[row+1] = to
	}
	b.Indices, b.Features, counts.Unseen = b.Indices[:to], b.Features[:to], counts.Unseen+int64(from-to)
}

// expand fills a block from the rows of a raw one, starting at a given row.
func (e *encoder) expand(b, raw input.Block, from int, counts *Counts) {
	clear(b.Features)
	for i := range b.Rows {
		features := b.Features[i*e.width:][:e.width]
		if raw.Offsets == nil {
			e.expandRow(features, raw.Features[(from+i)*len(e.targets):], counts)
			continue
		}
		for k := raw.Offsets[from+i]; k < raw.Offsets[from+i+1]; k++ {
			if j := raw.Indices[k] - e.firstIndex; uint(j) < uint(e.width) {
				features[j] = raw.Features[k]
			}
		}
	}
	if raw.Labels != nil {
		copy(b.Labels, raw.Labels[from:])
	}
	if raw.Weights != nil {
		copy(b.Weights, raw.Weights[from:])
	}
	e.finish(b)
}

func (e *encoder) expandRow(features, raw []float64, counts *Counts) {
	for j := range e.targets {
		t, value := &e.targets[j], raw[j]
		code := codeOf(value)
		switch {
		case t.count == 0:
		case t.categories == nil && !math.IsNaN(value):
			features[t.first] = value
		case t.categories == nil:
			features[t.first] = t.fill
			counts.Filled++
		case code < 0:
			counts.Filled++
		case code < len(t.categories) && t.categories[code] >= 0:
			features[t.first+t.categories[code]] = 1
		default:
			counts.Unseen++
		}
	}
}

func (e *encoder) finish(b input.Block) {
	if e.label != nil {
		for i, label := range b.Labels {
			b.Labels[i] = e.label(label)
		}
	}
	if e.means != nil {
		vec.Standardise(b.Features, e.means, e.scales)
	}
}
