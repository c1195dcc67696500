package nn

import (
	"math"

	"github.com/guagua-go/guagua/plugins/vec"
)

// Each loss adds a tile's to the tally, and sets deltas to its derivatives by
// the last layer's sums.

// squaredError is half of the square, for standardised labels.
func (a *accumulator) squaredError(targets []target, sums []float32, bias float32, deltas []float32) {
	for i, t := range targets {
		weight := t.weight / a.meanWeight
		miss := float64(sums[i]+bias) - (t.label-a.scaling.Shift)/a.scaling.Scale
		deltas[i] = float32(weight * miss)
		a.add(tally{Weight: weight, Loss: weight * miss * miss / 2})
	}
}

// logLoss is that of the softmax.
func (a *accumulator) logLoss(targets []target, sums, biases, deltas []float32) {
	n, k := len(targets), len(biases)
	odds, totals, unit := a.odds[:n*k], a.totals[:n], 1/a.meanWeight
	var sum tally
	for i, t := range targets {
		logits, weight := sums[i*k:][:k], t.weight*unit
		highest := subtractHighest(odds[i*k:][:k], logits, biases)
		sum.add(tally{Weight: weight, Loss: weight * (highest - float64(logits[int(t.label)]+biases[int(t.label)]))})
	}
	vec.Exp(odds, odds)
	for i, t := range targets {
		row, rowDeltas, total := odds[i*k:][:k], deltas[i*k:][:k], 0.0
		for _, x := range row {
			total += x
		}
		totals[i] = total
		row[int(t.label)] -= total
		share := t.weight * unit / total
		for j, x := range row {
			rowDeltas[j] = float32(share * x)
		}
	}
	vec.Log(totals, totals)
	for i, log := range totals {
		sum.Loss += targets[i].weight * unit * log
	}
	a.add(sum)
}

// subtractHighest sets dst to a row's logits less the highest, which it returns.
func subtractHighest(dst []float64, sums, biases []float32) float64 {
	// A class this far behind adds nothing, and any further its deltas would
	// approach the subnormal numbers, which are slow.
	const hopeless = -40
	// The least of the negated logits takes fewer instructions than the greatest.
	least := float32(math.Inf(1))
	for j, sum := range sums {
		least = min(least, -(sum + biases[j]))
	}
	for j, sum := range sums {
		dst[j] = float64(sum+biases[j]) + float64(least)
		if dst[j] < hopeless {
			dst[j] = hopeless
		}
	}
	return -float64(least)
}
