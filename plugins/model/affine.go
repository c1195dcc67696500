package model

import (
	"cmp"
	"math"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// An Affine is a linear or logistic model in one shape for all. Its output k,
// which is a regression's number or the logit of class k, is Intercepts[k] plus
// Weights[k] times the features. The first of two classes has zeros.
type Affine struct {
	Intercepts []float64
	Weights    [][]float64
}

func (p *Predictor) prepareAffine() error {
	a, err := p.affine()
	if err != nil {
		return err
	}
	p.Affine, p.Width = a, len(a.Weights[0])
	p.forward = func(rows input.Block, s *Scores) {
		outputs, dots := p.room(s), resize(&s.features, rows.Rows)
		for k, weights := range a.Weights {
			rowDots(dots, rows, weights)
			for i, dot := range dots {
				outputs[i*len(a.Weights)+k] = a.Intercepts[k] + dot
			}
		}
	}
	return nil
}

func (m *Model) affine() (*Affine, error) {
	if classes := len(m.Classes); classes > 2 {
		a := &Affine{vector(m.Intercept), matrix(m.Weights)}
		return a, cmp.Or(checkVector("intercept", a.Intercepts, classes), checkMatrix("weights", a.Weights, classes))
	}
	intercept, weights := number(m.Intercept), vector(m.Weights)
	a := &Affine{[]float64{intercept}, [][]float64{weights}}
	if len(m.Classes) == 2 {
		a = &Affine{[]float64{0, intercept}, [][]float64{make([]float64, len(weights)), weights}}
	}
	return a, cmp.Or(checkNumber("intercept", intercept), checkVector("weights", weights, len(weights)))
}

func rowDots(dots []float64, rows input.Block, weights []float64) {
	if rows.Offsets == nil {
		vec.RowDots(dots, rows.Features, weights)
		return
	}
	for i := range dots {
		dot := 0.0
		for at := rows.Offsets[i]; at < rows.Offsets[i+1]; at++ {
			dot += rows.Features[at] * weights[rows.Indices[at]]
		}
		dots[i] = dot
	}
}

// number returns NaN for what is not a number, which the checks then refuse.
func number(value any) float64 {
	if x, ok := value.(float64); ok {
		return x
	}
	return math.NaN()
}

func vector(value any) []float64 { return list(value, number) }

func matrix(value any) [][]float64 { return list(value, vector) }

// list takes a slice as a trainer makes it or as package json does, and gives
// nil for anything else.
func list[T any](value any, convert func(any) T) []T {
	typed, _ := value.([]T)
	loose, _ := value.([]any)
	for _, item := range loose {
		typed = append(typed, convert(item))
	}
	return typed
}
