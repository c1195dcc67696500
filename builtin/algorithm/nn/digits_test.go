package nn

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/model"
)

func readDigits(t *testing.T, name string) (records [][]string, block input.Block) {
	file, err := os.Open(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if records, err = csv.NewReader(file).ReadAll(); err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for j, cell := range record {
			if row[j], err = strconv.ParseFloat(cell, 64); err != nil {
				t.Fatal(err)
			}
		}
		block.Features, block.Labels = append(block.Features, row[:64]...), append(block.Labels, row[64])
	}
	return records, block
}

// scikit-learn gets 96.9% to 98.3%. In the sorted file, each of five workers
// sees only two or three digits.
func TestDigits(t *testing.T) {
	records, training := readDigits(t, "public/digits-train.csv")
	_, test := readDigits(t, "public/digits-test.csv")
	slices.SortStableFunc(records[1:], func(a, b []string) int { return cmp.Compare(a[64], b[64]) })
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	given, sorted := testenv.Data(t, "public/digits-train.csv"), testenv.File(t, "sorted.csv", text.String())

	for _, job := range []struct {
		file          string
		workers, seed int
		optimiser     string
	}{
		{given, 1, 0, "adam"}, {given, 5, 0, "adam"}, {given, 1, 1, "adam"}, {sorted, 1, 2, "adam"}, {sorted, 5, 3, "adam"},
		{given, 5, 0, "rprop"}, {given, 1, 0, "lbfgs"},
	} {
		var m model.Model
		testenv.Run(t, "nn", "-i", job.file, "-Dnn.hidden=64", "-Dnn.optimizer="+job.optimiser,
			fmt.Sprint("--workers=", job.workers), fmt.Sprint("-Dnn.seed=", job.seed)).Decode(t, &m)
		if _, accuracy := score(m.Network, test); accuracy < 0.965 || !m.Converged || m.Rows != 1438 {
			t.Errorf("%+v: the accuracy is %v after %d rows, and the note %q", job, accuracy, m.Rows, m.Note)
		}
		loss, _ := score(m.Network, training)
		wantNear(t, "the loss", *m.Loss, loss, 1e-5)
	}
}
