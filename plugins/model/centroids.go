package model

import (
	"slices"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

func (p *Predictor) prepareCentroids() error {
	if err := checkMatrix("centroids", p.Centroids, len(p.Centroids)); err != nil {
		return err
	}
	p.Task, p.Width = Clustering, len(p.Centroids[0])
	search := vec.NewSearch(slices.Concat(p.Centroids...), p.Width)
	p.forward = func(rows input.Block, s *Scores) {
		features := s.dense(rows, p.Width)
		for i := range resize(&s.indices, rows.Rows) {
			s.indices[i] = int32(i)
		}
		search.Place(resize(&s.Choices, rows.Rows), resize(&s.after, rows.Rows), features, s.indices)
		distances := p.room(s)
		for i, nearest := range s.Choices {
			vec.Distances(distances[i:i+1], features[i*p.Width:][:p.Width], p.Centroids[nearest])
		}
	}
	return nil
}
