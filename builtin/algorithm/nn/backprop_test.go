package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/model"
	"github.com/guagua-go/guagua/plugins/vec"
)

func randomBlock(random *rand.Rand, rows, width, classes int) input.Block {
	block := input.Block{Rows: rows}
	for range rows {
		for range width {
			block.Features = append(block.Features, random.NormFloat64())
		}
		label := 3 + 2*random.NormFloat64()
		if classes > 1 {
			label = float64(random.IntN(classes))
		}
		block.Labels, block.Weights = append(block.Labels, label), append(block.Weights, float64(random.IntN(5))/2)
	}
	return block
}

func randomTrial(random *rand.Rand, widths []int, activation vec.Activation) *trial {
	n := newNetwork(widths, activation)
	t := &trial{network: &n, parameters: n.draw(random), transposed: make([]float32, n.size), scaling: scaling{3, 2}, meanWeight: 1}
	n.transpose(t.transposed, t.parameters)
	return t
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	for name, activation := range activations {
		for _, widths := range [][]int{{3, 1}, {3, 19, 7, 1}, {3, 19, 7, 2}, {7, 20, 5}} {
			random, classes := rand.New(rand.NewPCG(1, 2)), widths[len(widths)-1]
			block, trial := randomBlock(random, tileRows+5, widths[0], classes), randomTrial(random, widths, activation)
			a := newAccumulator(trial)
			a.addBlock(block)

			network := &model.Network{
				Shift: make([]float64, widths[0]), Scale: slices.Repeat([]float64{1}, widths[0]),
				Layers: trial.export(trial.parameters), Activation: name, LabelShift: 3, LabelScale: 2,
			}
			total := func() float64 {
				loss, _ := score(network, block)
				if classes == 1 {
					loss /= 2 * 2 * 2 // half the square, in units of the scale
				}
				return loss * a.Weight
			}
			wantNear(t, name+": the loss", a.Loss, total(), 1e-6)
			for i, x := range trial.parameters {
				above, below := x+1e-6, x-1e-6
				trial.parameters[i] = above
				rise := total()
				trial.parameters[i] = below
				rise -= total()
				trial.parameters[i] = x
				if want := rise / float64(above-below); !(math.Abs(float64(a.gradient[i])-want) < 1e-4*max(1, math.Abs(want))) {
					t.Fatalf("%s, %v: slope %d is %v, want %v", name, widths, i, a.gradient[i], want)
				}
			}
		}
	}
}

func BenchmarkGradient(b *testing.B) {
	for name, widths := range map[string][]int{"50-128-64-2": {50, 128, 64, 2}, "5-16-1": {5, 16, 1}, "2000-128-10": {2000, 128, 10}, "50-1024-1024-1": {50, 1024, 1024, 1}} {
		random := rand.New(rand.NewPCG(1, 2))
		block, a := randomBlock(random, 600, widths[0], widths[len(widths)-1]), newAccumulator(randomTrial(random, widths, vec.ReLU))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.addBlock(block)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*block.Rows), "ns/row")
		})
	}
}
