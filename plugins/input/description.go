package input

// A Description is what is true of a table over all workers. It is fixed
// before the first iteration, and is the same in every task. It describes the
// training rows, so validation rows leak nothing into it.
type Description struct {
	Rows int64 `msgpack:"rows"`
	// Weight is the sum of the rows' weights, or Rows if they have none.
	Weight         float64 `msgpack:"weight"`
	ValidationRows int64   `msgpack:"validation_rows"`

	// Columns says how the features were made from the input's columns, in
	// order, and Features names them. A sparse input has neither.
	Columns  []Column `msgpack:"columns"`
	Features []string `msgpack:"features"`
	// Sparse says that blocks are sparse.
	Sparse bool `msgpack:"sparse"`
	// FirstIndex is what a sparse input calls its first feature: 0 if any training
	// row lists that index, and otherwise 1. Blocks always count from 0.
	FirstIndex int `msgpack:"first_index"`
	// Means and Deviations are each feature's, in the input's own units and
	// weighted as the rows are. A deviation is the population's, and exactly 0
	// for a constant feature.
	Means      []float64 `msgpack:"means"`
	Deviations []float64 `msgpack:"deviations"`

	// Label is the name of the label column.
	Label string `msgpack:"label"`
	// Classes are the distinct values of a class label, sorted. If all of them
	// are numbers, NumericClasses is set, they are sorted by value, and each is
	// spelt as strconv.FormatFloat(v, 'f', -1, 64) does.
	Classes        []string `msgpack:"classes"`
	NumericClasses bool     `msgpack:"numeric_classes"`
}

// A Column of the input becomes one feature if it holds numbers, and one for
// each category if it holds text.
type Column struct {
	// Name comes from the header or, without one, is the column's number.
	Name string `msgpack:"name" json:"name"`
	// Fill stands for a missing number.
	Fill float64 `msgpack:"fill" json:"fill"`
	// Categories are a text column's values, sorted. A row has 1 in the feature
	// of its own and 0 in the others; a value that is missing or is not among
	// them has 0 in all.
	Categories []string `msgpack:"categories,omitempty" json:"categories,omitempty"`
}

// Width returns the number of features.
func (d *Description) Width() int { return len(d.Means) }

// Scales returns what standardising multiplies each feature by, once its mean
// is taken off.
func (d *Description) Scales() []float64 {
	scales := make([]float64, d.Width())
	for j, deviation := range d.Deviations {
		if deviation > 0 {
			scales[j] = 1 / deviation
		}
	}
	return scales
}
