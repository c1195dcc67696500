package optimise

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomBlocks returns positive definite blocks whose variables are strongly correlated.
func randomBlocks(random *rand.Rand, blocks, n int) []float64 {
	hessian := make([]float64, blocks*n*n)
	for sample := range blocks * 2 * n {
		row := []float64{random.NormFloat64()}
		for len(row) < n {
			row = append(row, row[len(row)-1]+random.NormFloat64()/10)
		}
		for i, x := range row {
			addScaled(hessian[(sample%blocks*n+i)*n:][:n], x/float64(2*n), row)
		}
	}
	return hessian
}

func timesBlocks(hessian, x []float64) []float64 {
	n, product := len(hessian)/len(x), make([]float64, len(x))
	for i := range product {
		product[i] = dot(hessian[i*n:][:n], x[i-i%n:][:n])
	}
	return product
}

// The minimum is chosen first, and then a linear term that makes it one.
func TestL1FindsAPlantedMinimumWithExactZeros(t *testing.T) {
	const blocks, n, weight = 2, 12, 0.1
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		hessian, want, linear, l1 := randomBlocks(random, blocks, n), make([]float64, blocks*n), make([]float64, blocks*n), make([]float64, blocks*n)
		for j := range want {
			switch random.IntN(4) {
			case 0:
				want[j] = random.NormFloat64()
			case 1:
				want[j], l1[j] = random.NormFloat64(), weight
				linear[j] = -math.Copysign(weight, want[j])
			default:
				l1[j], linear[j] = weight, weight*(1.8*random.Float64()-0.9)
			}
		}
		addScaled(linear, -1, timesBlocks(hessian, want))
		for limit, given := range map[int][]float64{2: hessian, 1000: nil} {
			o := LBFGS{Next: make([]float64, len(want)), L1: l1}
			for evaluations := 0; evaluations < limit && !o.Converged(1e-10); evaluations++ {
				product := timesBlocks(hessian, o.Next)
				o.Observe(dot(product, o.Next)/2+dot(linear, o.Next), plus(product, 1, linear), given)
			}
			if wantNear(t, o.Best.X, want...); !sameFace(l1, o.Best.X, want) || !o.Converged(1e-10) {
				t.Errorf("seed %d, within %d evaluations: got %v, want %v", seed, limit, o.Best.X, want)
			}
		}
	}
}

func TestAFactorCanLoseAnyVariable(t *testing.T) {
	hessian := randomBlocks(rand.New(rand.NewPCG(1, 2)), 3, 4)
	for lost := range 12 {
		whole, _ := factorise(hessian, 4, indicesWhere(12, func(int) bool { return true }))
		want, _ := factorise(hessian, 4, indicesWhere(12, func(j int) bool { return j != lost }))
		got := whole.without(lost)
		for i, row := range want {
			if wantNear(t, got[i], row...); len(got[i]) != len(row) || len(got) != len(want) {
				t.Errorf("without %d: got %v, want %v", lost, got, want)
			}
		}
	}
}
