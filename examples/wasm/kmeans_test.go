package wasm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

type kmeansModel struct {
	Centroids [][]float64
	Inertia   float64
	Rows      int
}

func kmeansArgs(t *testing.T, input string, k int, more ...string) []string {
	t.Helper()
	return append([]string{twinMake(t, "c", "kmeans"), "-i", input, "-D", fmt.Sprint("kmeans-c.k=", k)}, more...)
}

func kmeansFit(t *testing.T, input string, k int, more ...string) (model kmeansModel) {
	t.Helper()
	r := testenv.Run(t, kmeansArgs(t, input, k, more...)...)
	if !r.Halted {
		t.Errorf("it had not converged after %d iterations", r.Iterations)
	}
	r.Decode(t, &model)
	return model
}

func TestKmeansOnGuaguasData(t *testing.T) {
	model := kmeansFit(t, testenv.Data(t, "guagua/kmeans"), 2)
	slices.SortFunc(model.Centroids, slices.Compare)
	got := append(slices.Concat(model.Centroids...), model.Inertia, float64(model.Rows))
	twinWantClose(t, "the centroids, inertia and rows", got, []float64{-4.125, -6.25, 5.416667, 7.416667, 708.2083, 20}, 1e-6)
}

// Iris has a second optimum, 78.8557, which a single start finds as often as the best.
func TestKmeansOnIris(t *testing.T) {
	for seed := range 5 {
		model := kmeansFit(t, testenv.Data(t, "public/iris.csv"), 3, "--ignore", "species", "-D", fmt.Sprint("guagua.seed=", seed))
		twinWantClose(t, "the inertia", []float64{model.Inertia}, []float64{78.851441}, 1e-7)
	}
}

// The blobs lie far apart, so they are the best clusters.
func TestKmeansOnBlobs(t *testing.T) {
	const k, size = 12, 2000
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	var sums, squares [k][2]float64
	for i := range k * size {
		blob := i % k
		row := [2]float64{float64(blob%4*30) + random.NormFloat64(), float64(blob/4*30) + random.NormFloat64()}
		fmt.Fprintf(&csv, "%v,%v\n", row[0], row[1])
		for j, x := range row {
			sums[blob][j] += x
			squares[blob][j] += x * x
		}
	}
	input, out := testenv.File(t, "blobs.csv", csv.String()), filepath.Join(t.TempDir(), "out")
	model := kmeansFit(t, input, k, "--workers", "3", "-D", "guagua.output.dir="+out)

	clusters := strings.Fields(twinEmitted(t, out))
	if len(clusters) != k*size || !slices.Equal(clusters, slices.Repeat(clusters[:k], size)) {
		t.Fatalf("the %d clusters emitted do not follow the blobs", len(clusters))
	}
	inertia := 0.0
	for blob, sum := range sums {
		cluster, _ := strconv.Atoi(clusters[blob])
		twinWantClose(t, "a centroid", model.Centroids[cluster], []float64{sum[0] / size, sum[1] / size}, 1e-9)
		inertia += squares[blob][0] + squares[blob][1] - (sum[0]*sum[0]+sum[1]*sum[1])/size
	}
	twinWantClose(t, "the inertia and rows", []float64{model.Inertia, float64(model.Rows)}, []float64{inertia, k * size}, 1e-9)

	if again := kmeansFit(t, input, k, "--workers", "3"); fmt.Sprint(again) != fmt.Sprint(model) {
		t.Errorf("a second run gave %v, and the first %v", again, model)
	}
}

func TestKmeansWithNoErrorLeft(t *testing.T) {
	for name, c := range map[string]struct {
		rows       string
		k, workers int
	}{
		"workers with no rows":          {"1,1\n5,5\n", 2, 5},
		"fewer distinct rows than k":    {strings.Repeat("0.1,0.7\n0.3,0.9\n", 30), 4, 2},
		"clusters that a sample misses": {strings.Repeat("0,0\n", 200_000) + "9,0\n0,9\n9,9\n", 4, 2},
	} {
		model := kmeansFit(t, testenv.File(t, "rows.csv", c.rows), c.k, "--workers", strconv.Itoa(c.workers))
		if len(model.Centroids) != c.k || math.Abs(model.Inertia) > 1e-20 {
			t.Errorf("%s: got %v", name, model)
		}
	}
}

func TestKmeansSaysWhyItCannotFit(t *testing.T) {
	rows := testenv.File(t, "rows.csv", "1,1\n5,5\n")
	for want, args := range map[string][]string{
		"2 rows cannot form 3 clusters": kmeansArgs(t, rows, 3),
		"at least 2 iterations":         kmeansArgs(t, rows, 2, "-c", "1"),
	} {
		if r := testenv.Try(t, args...); !strings.Contains(r.Error, want) {
			t.Errorf("the error is %q, want %q", r.Error, want)
		}
	}
}
