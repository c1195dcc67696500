package kmeans

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

// The start is k-means||. Its first round draws candidates from the rows, the
// next ones draw more that lie far from those, and the last one only weighs
// them. The master then clusters the candidates by itself.
const seedingRounds = 4

// Small problems get more candidates and more tries than they strictly need, up
// to budgets that keep the cost to milliseconds. Work is counted in columns of
// one distance, which costs about rowCost besides.
const (
	rowCost              = 8
	drawBudget, mostDraw = 1e8, 1024
	tryBudget, mostTries = 2e8, 64
	mostSteps            = 100
	// greedBudget keeps a start with very many centroids to seconds.
	greedBudget = 4e10
)

// drawSize returns how many candidates a round adds.
func drawSize(k int, data *input.Description) int {
	affordable := drawBudget / float64(data.Rows) / float64(data.Width()+rowCost)
	return max(2*k, 16, int(min(affordable, mostDraw)))
}

// seed returns the request that follows a round of seeding. Seeding is cut
// short if it would take more than half of the iterations.
func (m *master) seed(step *core.Step, r request, total answer) (request, error) {
	k, drawn := clusters.Get(m.env.Settings), distinctRows(total.Drawn)
	left := min(seedingRounds-r.Number, step.Iterations/2-step.Iteration)
	points := slices.Concat(append([][]float64{r.Points}, drawn...)...)
	switch {
	case len(points) == 0:
		return request{}, errors.New("no row has a weight above 0")
	case len(drawn) > 0 && left > 1:
		return request{Points: points, Seeding: true, Draw: drawSize(k, m.data)}, nil
	case len(drawn) > 0 && left == 1:
		return request{Points: points, Seeding: true}, nil
	}
	// The mean of a candidate's rows stands for them better than it does itself.
	c := candidates{points: points, weights: total.Training.Weights, width: m.data.Width()}
	if len(r.Points) > 0 {
		c.points, _ = total.Training.means(r.Points)
	} else {
		c.weights = slices.Repeat([]float64{1}, len(drawn))
	}
	centroids, err := c.cluster(k, newRandom(m.env, r))
	return request{Points: centroids}, err
}

// candidates are weighted points that stand for the whole table.
type candidates struct {
	points, weights []float64
	width           int
}

// pass returns the work of comparing every candidate with k centroids.
func (c candidates) pass(k int) float64 {
	return float64(len(c.weights)) * float64(k) * float64(c.width+rowCost)
}

// cluster returns the best of several tries.
func (c candidates) cluster(k int, random *rand.Rand) (best []float64, err error) {
	const usualPasses = 12 // in one try
	placer := newPlacer(input.InMemory{{Rows: len(c.weights), Features: c.points, Weights: c.weights}}, c.width, 1)
	least := math.Inf(1)
	for range max(1, int(min(tryBudget/usualPasses/c.pass(k), mostTries))) {
		centroids, inertia, err := refine(placer, c.spread(k, random))
		if err != nil {
			return nil, err
		}
		if best == nil || inertia < least {
			best, least = centroids, inertia
		}
	}
	return best, nil
}

// refine runs Lloyd's algorithm within one task.
func refine(p *placer, centroids []float64) (_ []float64, inertia float64, err error) {
	for range mostSteps {
		sums, err := p.place(centroids, nil)
		if err != nil {
			return nil, 0, err
		}
		means, gain := sums.means(centroids)
		if centroids, inertia = means, sums.Inertia; sums.settled(gain, 0) {
			break
		}
	}
	return centroids, inertia, nil
}

// spread picks k candidates by greedy k-means++: each is the best of a few that
// are drawn by their squared distance from those before.
func (c candidates) spread(k int, random *rand.Rand) (centroids []float64) {
	n, greed := len(c.weights), max(1, int(min(2+math.Log(float64(k)), greedBudget/c.pass(k))))
	costs := slices.Repeat([]float64{math.Inf(1)}, n) // weight x squared distance
	tried, kept := make([]float64, n), make([]float64, n)
	stakes, draws := runningTotals(nil, c.weights), 1
	for range k {
		var best []float64
		least := math.Inf(1)
		for range draws {
			i, _ := slices.BinarySearch(stakes, (1-random.Float64())*stakes[n-1])
			point := rowOf(c.points, i, c.width)
			if cost := c.costsWith(tried, costs, point); best == nil || cost < least {
				best, least, tried, kept = point, cost, kept, tried
			}
		}
		centroids, costs, kept = append(centroids, best...), kept, costs
		stakes, draws = runningTotals(stakes[:0], costs), greed
	}
	return centroids
}

// costsWith sets dst to the costs once point is a centroid, and returns their total.
func (c candidates) costsWith(dst, costs, point []float64) float64 {
	vec.Distances(dst, c.points, point)
	for i, weight := range c.weights {
		dst[i] = min(weight*dst[i], costs[i])
	}
	return vec.Sum(dst)
}

func runningTotals(dst, values []float64) []float64 {
	total := 0.0
	for _, v := range values {
		total += v
		dst = append(dst, total)
	}
	return dst
}
