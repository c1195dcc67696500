package glm

// The Hessian only guides the optimiser, so it changes how soon the minimum is
// found and not where. It is made of terms, each a sum of the rows' outer products
// times their curvatures.

// An estimate says how to find the Hessian.
type estimate struct {
	// Sample is the share of the rows to take, or 0 for no Hessian.
	Sample float64 `msgpack:"sample"`
	// Coupled asks for a term for each pair of classes. Otherwise each output has
	// one, and what couples the classes is left for L-BFGS to learn.
	Coupled bool `msgpack:"coupled"`
}

// A term belongs to one output, if k is l, or else to two.
type term struct{ k, l int }

func (s shape) terms(e estimate) (terms []term) {
	for k := range s.outputs {
		if !e.Coupled {
			terms = append(terms, term{k, k})
			continue
		}
		for l := range k {
			terms = append(terms, term{k, l})
		}
	}
	return terms
}

// side returns that of the blocks along the Hessian's diagonal.
func (s shape) side(e estimate) int {
	if e.Coupled {
		return s.size()
	}
	return s.width + 1
}

// meanHessian turns the workers' terms into the Hessian of the penalised mean loss.
// A ridge covers the directions in which collinear features leave the loss flat.
func (s shape) meanHessian(e estimate, packed []float64, weight, l2, ridge float64) []float64 {
	if len(packed) == 0 {
		return nil
	}
	n, side := s.width+1, s.side(e)
	hessian := make([]float64, s.size()*side)
	block := func(k, l int) []float64 { return hessian[k*n*side+l*n%side:] }
	for i, t := range s.terms(e) {
		matrix := packed[i*packedSize(n):]
		addPacked(block(t.k, t.k), side, matrix, n, weight)
		if t.k != t.l {
			addPacked(block(t.l, t.l), side, matrix, n, weight)
			addPacked(block(t.k, t.l), side, matrix, n, -weight)
			addPacked(block(t.l, t.k), side, matrix, n, -weight)
		}
	}
	for k := range s.outputs {
		matrix := block(k, k)
		usual := max(matrix[s.width*(side+1)], 1e-100) // the intercept's curvature
		for j := range n {
			diagonal := &matrix[j*(side+1)]
			if *diagonal == 0 {
				*diagonal = usual
			}
			if *diagonal *= 1 + ridge; j < s.width {
				*diagonal += l2
			}
		}
	}
	return hessian
}
