package glm

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/guagua-go/guagua/plugins/input"
)

// BenchmarkPass streams more rows than any cache holds, on one thread.
func BenchmarkPass(b *testing.B) {
	const values, blockValues = 16 << 20, 32 << 10
	for _, s := range []shape{{width: 5, classes: 2}, {width: 50}, {width: 50, classes: 2}, {width: 50, classes: 10}, {width: 2000, classes: 2}} {
		p := newProblem(blockValues/s.width, s.width, s.classes)
		data, block := p.describe(), input.Block{Rows: len(p.training)}
		for _, part := range p.blocks(p.training, data) {
			block.Features, block.Labels = append(block.Features, part.Features...), append(block.Labels, part.Labels...)
		}
		var blocks input.InMemory
		for range values / blockValues {
			block.Features, block.Labels = slices.Clone(block.Features), slices.Clone(block.Labels)
			blocks = append(blocks, block)
		}
		data.Rows *= values / blockValues
		for _, e := range []estimate{{}, newSchedule(data, values).Estimate} {
			b.Run(fmt.Sprintf("width=%d,classes=%d,sample=%.2g", s.width, s.classes, e.Sample), func(b *testing.B) {
				w, err := newWorker(&input.Table{Description: *data, Blocks: blocks}, 1)
				next := trial{Weights: make([]float64, shapeOf(data).size()), Estimate: e}
				b.SetBytes(8 * values)
				for err == nil && b.Loop() {
					next.Weights[0] = rand.Float64()
					_, err = w.answer(nil, report{Next: next})
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
