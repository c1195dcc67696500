package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var activations = map[string]Activation{"ReLU": ReLU, "Tanh": Tanh, "Sigmoid": Sigmoid}

func (c trial) singles(n int) []float32 { return argument[float32](c, n) }

// These kernels are exact on small integers, so the tests of all tiers take them.
func init() {
	kernels["AddOuterProducts"] = func(c trial) []float64 {
		dst := c.singles(c.k * c.columns)
		AddOuterProducts(dst, c.singles(c.n*c.k), c.singles(c.n*c.columns), c.n, c.k, c.columns)
		return widen(dst)
	}
	kernels["Narrow"] = func(c trial) []float64 {
		dst := c.singles(c.columns)
		Narrow(dst, c.floats(c.columns))
		return widen(dst)
	}
	kernels["Mix"] = func(c trial) []float64 {
		dst := c.singles(c.columns)
		Mix(dst, c.singles(c.columns), 0.5, -3)
		return widen(dst)
	}
	kernels["AdamStep"] = func(c trial) []float64 {
		x, squares := c.singles(c.columns), c.singles(c.columns)
		AdamStep(x, c.singles(c.columns), squares, c.singles(c.columns), 0.75, 0.5, 0.25)
		return widen(slices.Concat(x, squares))
	}
	kernels["ReLU"] = func(c trial) []float64 {
		rows := c.singles(c.n * c.columns)
		ReLU.Apply(rows, c.singles(c.columns))
		return widen(rows)
	}
	for name, f := range activations {
		kernels[name+"Chain"] = func(c trial) []float64 {
			deltas := c.singles(c.columns)
			f.Chain(deltas, c.singles(c.columns))
			return widen(deltas)
		}
	}
}

func TestActivationsAndTheirSlopes(t *testing.T) {
	functions := map[Activation]func(float64) float64{
		ReLU: func(x float64) float64 { return max(x, 0) }, Tanh: math.Tanh,
		Sigmoid: func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	inputs := []float32{1e5, -1e5, 88, -88, -104}
	for len(inputs) < 37*100 {
		inputs = append(inputs, float32(4*random.NormFloat64()))
	}
	eachTier(t, func(t *testing.T) {
		for name, f := range activations {
			outputs, slopes := slices.Clone(inputs), slices.Repeat([]float32{1}, len(inputs))
			f.Apply(outputs, slices.Repeat([]float32{0.5}, 37))
			f.Chain(slopes, outputs)
			for i, input := range inputs {
				x, exact := float64(input+0.5), functions[f]
				y, slope := exact(x), (exact(x+1e-5)-exact(x-1e-5))/2e-5
				if !(math.Abs(float64(outputs[i])-y) < 3e-7 && math.Abs(float64(slopes[i])-slope) < 1e-6) {
					t.Fatalf("%s(%v) is %v with slope %v, want %v and %v", name, x, outputs[i], slopes[i], y, slope)
				}
			}
			lost := []float32{float32(nan)}
			if f.Apply(lost, []float32{0}); !math.IsNaN(float64(lost[0])) {
				t.Errorf("%s(NaN) is %v", name, lost[0])
			}
		}
	})
}

func TestDwindlingValuesNeverBecomeSubnormal(t *testing.T) {
	eachTier(t, func(t *testing.T) {
		mean, square, delta, zero, saturated := []float32{1}, []float32{1}, []float32{1}, []float32{0}, []float32{-95}
		Sigmoid.Apply(saturated, zero)
		for range 200 {
			Mix(mean, zero, 0.5, 0.5)
			AdamStep([]float32{0}, mean, square, zero, 0.5, 1, 1)
			Tanh.Chain(delta, []float32{0.75})
			for _, x := range slices.Concat(mean, square, delta, saturated) {
				if x != 0 && x < 0x1p-126 {
					t.Fatal("got", mean, square, delta, saturated)
				}
			}
		}
	})
}
