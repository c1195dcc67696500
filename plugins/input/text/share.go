package text

import (
	"fmt"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// A Share is one worker's rows, loaded but not yet prepared.
type Share struct {
	Summary Summary

	need    input.Need
	threads int
	blocks  []input.Block // a class label is an index in Summary.Classes
}

// A Summary is what [Plan.Merge] needs to know of a share. Its fields are
// exported only so that it can be sent.
type Summary struct {
	Moments moments
	Classes []string
}

// Merge describes the whole table from the workers' summaries, in worker order.
func (p *Plan) Merge(summaries []Summary) (*input.Description, error) {
	if len(summaries) != p.Workers {
		return nil, fmt.Errorf("%d summaries came from %s", len(summaries), plural(p.Workers, "worker"))
	}
	var total moments
	var classes dictionary
	for _, s := range summaries {
		total.merge(&s.Moments)
		classes.addAll(s.Classes)
		if err := p.checkClassCount(len(classes.names)); err != nil {
			return nil, err
		}
	}
	if total.Rows == 0 {
		return nil, p.noRows()
	}
	d := &input.Description{Rows: total.Rows, Weight: float64(total.Rows), Label: p.Layout.label(), Classes: classes.names}
	d.NumericClasses = len(d.Classes) > 0 && sortClasses(d.Classes)
	if err := p.checkSpellings(d.Classes); err != nil {
		return nil, err
	}
	for i, name := range p.Layout.features() {
		mean, deviation, err := total.feature(i)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; rescale it, or leave it out with --ignore %s", p.Layout.refer(name), err, shellWord(name))
		}
		d.Columns = append(d.Columns, input.Column{Name: name, Fill: mean})
		d.Features, d.Means, d.Deviations = append(d.Features, name), append(d.Means, mean), append(d.Deviations, deviation)
	}
	return d, nil
}

// Prepare turns class labels into indices in d.Classes, and standardises the
// features if the plan's Need says so. It works in place, so call it once,
// with a description that this share's summary went into.
func (s *Share) Prepare(d *input.Description) *input.Table {
	var classes dictionary
	classes.addAll(d.Classes)
	indices := classes.addAll(s.Summary.Classes)
	scales := d.Scales()
	inParallel(s.threads, func(thread int) {
		for i := thread; i < len(s.blocks); i += s.threads {
			if s.need.Label == input.Class {
				relabel(s.blocks[i].Labels, indices)
			}
			if s.need.Standardise {
				vec.Standardise(s.blocks[i].Features, d.Means, scales)
			}
		}
	})
	return &input.Table{Description: *d, Blocks: input.InMemory(s.blocks), Validation: input.InMemory{}}
}
