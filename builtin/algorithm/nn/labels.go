package nn

import (
	"math"

	"github.com/guagua-go/guagua/plugins/input"
)

// A scaling standardises a regression's labels: y stands for Shift + Scale x y.
type scaling struct {
	Shift float64 `msgpack:"shift"`
	Scale float64 `msgpack:"scale"`
}

// moments describe weighted labels in a way that a large offset does not blur.
type moments struct {
	Weight float64 `msgpack:"weight"`
	Mean   float64 `msgpack:"mean"`
	// Squares is the sum of the squared distances from the mean.
	Squares float64 `msgpack:"squares"`
}

func (m *moments) add(other moments) {
	if other.Weight == 0 {
		return
	}
	gap, share := other.Mean-m.Mean, other.Weight/(m.Weight+other.Weight)
	m.Squares += other.Squares + gap*m.Weight*share*gap
	m.Mean += gap * share
	m.Weight += other.Weight
}

// meanSquare returns the mean squared distance from a centre.
func (m *moments) meanSquare(centre float64) float64 {
	return m.Squares/m.Weight + math.Pow(m.Mean-centre, 2)
}

func survey(blocks input.Blocks) (m moments, err error) {
	err = input.Each(blocks, func(block input.Block) {
		for i := range block.Rows {
			t := targetOf(&block, i)
			m.add(moments{Weight: t.weight, Mean: t.label})
		}
	})
	return m, err
}
