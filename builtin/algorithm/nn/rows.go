package nn

import (
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// rows are a table's, with the features in float32 for the kernels.
type rows struct {
	features []float32
	targets  []target
}

type target struct{ label, weight float64 }

func makeRows(n, width int) rows { return rows{make([]float32, n*width), make([]target, n)} }

func (r rows) slice(from, to, width int) rows {
	return rows{r.features[from*width : to*width], r.targets[from:to]}
}

// fill copies a block's rows from the first that is given, until r is full.
func (r rows) fill(block *input.Block, first, width int) {
	vec.Narrow(r.features, block.Features[first*width:][:len(r.features)])
	for i := range r.targets {
		t := targetOf(block, first+i)
		if t.weight == 0 { // it had no part in standardising, so it may overflow
			clear(r.features[i*width:][:width])
		}
		r.targets[i] = t
	}
}

func targetOf(block *input.Block, row int) target {
	if block.Weights == nil {
		return target{block.Labels[row], 1}
	}
	return target{block.Labels[row], block.Weights[row]}
}
