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
	runs    []run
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
	first int // of its features
	fill  float64
	// gaps says that a numeric column may have values to fill in.
	gaps bool
	// categories has the feature of each word's code, counted from first, or -1.
	// It is nil for a numeric column.
	categories []int
}

// A run is adjacent numeric columns, from a slot and a feature on.
type run struct{ slot, first, count int }

// add appends the target of a column whose words are those of a vocabulary.
func (e *encoder) add(c input.Column, vocabulary []string, gaps bool) {
	t, slot := target{first: e.width, fill: c.Fill}, len(e.targets)
	switch last := len(e.runs) - 1; {
	case len(c.Categories) > 0:
		t.categories, e.expands = indicesIn(c.Categories, vocabulary), true
	case last >= 0 && e.runs[last].slot+e.runs[last].count == slot:
		t.gaps = gaps
		e.runs[last].count++
	default:
		t.gaps, e.runs = gaps, append(e.runs, run{slot, t.first, 1})
	}
	e.targets, e.width = append(e.targets, t), e.width+max(len(c.Categories), 1)
}

// blockRows returns the most rows that an expanded block may have.
func (e *encoder) blockRows() int { return max(1<<17/e.width, leastRows(e.width)) }

// shape returns that of the expansion of so many rows of a raw block.
func (e *encoder) shape(raw input.Block, rows int) spill.Shape {
	return spill.Dense(rows, e.width, raw.Labels != nil, raw.Weights != nil)
}

// rewrite encodes a block in place, which an encoder that does not expand can do.
func (e *encoder) rewrite(b *input.Block, counts *Counts) {
	if b.Offsets != nil {
		e.trim(b, counts)
	}
	e.fillGaps(b.Features, counts)
	e.classify(b.Labels)
	e.standardise(b.Features)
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
	// A few rows at a time stay in the cache from one step to the next.
	rows := max(2048/e.width, 8)
	for first := 0; first < b.Rows; first += rows {
		features := b.Features[first*e.width : min(first+rows, b.Rows)*e.width]
		if clear(features); raw.Offsets == nil {
			e.expandDense(features, raw.Features[(from+first)*len(e.targets):], counts)
		} else {
			e.expandSparse(features, raw, from+first)
		}
		e.standardise(features)
	}
	if raw.Labels != nil {
		copy(b.Labels, raw.Labels[from:])
	}
	if raw.Weights != nil {
		copy(b.Weights, raw.Weights[from:])
	}
	e.classify(b.Labels)
}

func (e *encoder) expandSparse(features []float64, raw input.Block, row int) {
	for ; len(features) > 0; features, row = features[e.width:], row+1 {
		for k := raw.Offsets[row]; k < raw.Offsets[row+1]; k++ {
			if j := raw.Indices[k] - e.firstIndex; uint(j) < uint(e.width) {
				features[j] = raw.Features[k]
			}
		}
	}
}

func (e *encoder) expandDense(features, raw []float64, counts *Counts) {
	rawWidth := len(e.targets)
	for _, r := range e.runs {
		for to, from := r.first, r.slot; to < len(features); to, from = to+e.width, from+rawWidth {
			copy(features[to:to+r.count], raw[from:])
		}
	}
	e.fillGaps(features, counts)
	for j := range e.targets {
		if t := &e.targets[j]; t.categories != nil {
			t.markWords(features[t.first:], e.width, raw[j:], rawWidth, counts)
		}
	}
}

func (e *encoder) fillGaps(features []float64, counts *Counts) {
	width := e.width
	for j := range e.targets {
		t := &e.targets[j]
		if !t.gaps {
			continue
		}
		for at := t.first; at < len(features); at += width {
			if math.IsNaN(features[at]) {
				features[at] = t.fill
				counts.Filled++
			}
		}
	}
}

// markWords sets in each row of dst the feature of the word that starts a row of src.
func (t *target) markWords(dst []float64, dstWidth int, src []float64, srcWidth int, counts *Counts) {
	categories := t.categories
	for to, from := 0, 0; to < len(dst); to, from = to+dstWidth, from+srcWidth {
		switch code := codeOf(src[from]); {
		case code < 0:
			counts.Filled++
		case code < len(categories) && categories[code] >= 0:
			dst[to+categories[code]] = 1
		default:
			counts.Unseen++
		}
	}
}

func (e *encoder) classify(labels []float64) {
	if e.label != nil {
		for i, label := range labels {
			labels[i] = e.label(label)
		}
	}
}

func (e *encoder) standardise(features []float64) {
	if e.means != nil {
		vec.Standardise(features, e.means, e.scales)
	}
}
