package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/model"
)

// predict is a plain forward pass in float64, by the model file's definition.
func predict(n *model.Network, features []float64) []float64 {
	var values []float64
	for j, x := range features {
		values = append(values, float64(float32((x-n.Shift[j])*n.Scale[j])))
	}
	f := map[string]func(float64) float64{
		"relu": func(x float64) float64 { return max(x, 0) }, "tanh": math.Tanh,
		"sigmoid": func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	}[n.Activation]
	for depth, l := range n.Layers {
		next := make([]float64, len(l.Biases))
		for j := range next {
			next[j] = float64(l.Biases[j])
			for i, x := range values {
				next[j] += x * float64(l.Weights[i][j])
			}
			if depth < len(n.Layers)-1 {
				next[j] = f(next[j])
			}
		}
		values = next
	}
	return values
}

// score returns the mean squared error or log-loss, and the accuracy.
func score(n *model.Network, block input.Block) (loss, accuracy float64) {
	weights := 0.0
	for i, label := range block.Labels {
		out, weight := predict(n, block.Features[i*len(n.Shift):][:len(n.Shift)]), 1.0
		if block.Weights != nil {
			weight = block.Weights[i]
		}
		weights += weight
		if len(out) == 1 {
			loss += weight * math.Pow(n.LabelScale*out[0]-(label-n.LabelShift), 2)
			continue
		}
		odds := 0.0
		for _, logit := range out {
			odds += math.Exp(logit - out[int(label)])
		}
		loss += weight * math.Log(odds)
		if slices.Index(out, slices.Max(out)) == int(label) {
			accuracy += weight
		}
	}
	return loss / weights, accuracy / weights
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(math.Abs(want), 1e-3)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
