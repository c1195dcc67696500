package test_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

const (
	parquetFiles  = "../builtin/format/parquet/testdata/"
	sequenceFiles = "../builtin/format/sequencefile/testdata/"
)

// linearFit returns the rows, loss, intercept and weights of a job's model.
func linearFit(t *testing.T, args ...string) []float64 {
	t.Helper()
	var m struct {
		Rows, Loss, Intercept float64
		Weights               []float64
	}
	testenv.Run(t, args...).Decode(t, &m)
	return append([]float64{m.Rows, m.Loss, m.Intercept}, m.Weights...)
}

func wantSameFit(t *testing.T, name string, tolerance float64, got, want []float64) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }
	if len(want) < 4 || !slices.EqualFunc(got, want, near) {
		t.Errorf("%s gave\n%v, want\n%v", name, got, want)
	}
}

// generatedCSV has a zero in about a third of its cells.
func generatedCSV(t *testing.T) string {
	random, text := rand.New(rand.NewPCG(5, 5)), "a,b,c,d,outcome\n"
	for range 1000 {
		margin := random.NormFloat64()
		for j := range 4 {
			x := float64(min(1, random.IntN(3))) * random.NormFloat64()
			margin, text = margin+x*float64(j-1), text+fmt.Sprintf("%.4f,", x)
		}
		text += fmt.Sprintln(margin > 0)
	}
	return testenv.File(t, "table.csv", text)
}

func TestOneTableGivesOneModelInEveryFormat(t *testing.T) {
	tables := map[string]func(*testing.T) string{
		"generated": generatedCSV,
		"wdbc":      func(t *testing.T) string { return testenv.Data(t, "public/wdbc.csv") },
	}
	trainers := map[string]func(*testing.T) []string{
		"native": func(*testing.T) []string { return []string{"logistic", "-Dlogistic.l2=0.01"} },
		"guest": func(t *testing.T) []string {
			return []string{testenv.Make(t, "../examples/wasm/logistic-go"), "-Dlogistic-go.l2=0.01"}
		},
	}
	for tableName, csvFile := range tables {
		for trainerName, trainer := range trainers {
			t.Run(tableName+" "+trainerName, func(t *testing.T) {
				path, job := csvFile(t), append(trainer(t), "--workers=3", "-i")
				table, want := readNumericTable(t, path), linearFit(t, append(job, path)...)
				for name, content := range map[string]string{
					"table.jsonl":   table.jsonLines(),
					"from-0.libsvm": table.libsvm(0),
					"from-1.libsvm": table.libsvm(1),
					"table.parquet": table.parquet(t),
					"table.seq":     table.sequenceFile(),
				} {
					wantSameFit(t, name, 1e-5, linearFit(t, append(job, testenv.File(t, name, content))...), want)
				}
			})
		}
	}
}

// The table has text and boolean features, and nulls. No name tells the format.
func TestPyarrowsAndHadoopsTablesGiveTheModelOfCSV(t *testing.T) {
	job := []string{"logistic", "-Dlogistic.l2=0.01", "--workers=3", "-i"}
	want := linearFit(t, append(job, parquetFiles+"table.csv")...)
	for _, path := range []string{parquetFiles + "table.parquet", sequenceFiles + "table.seq"} {
		wantSameFit(t, path, 1e-9, linearFit(t, append(job, testenv.File(t, "part-00000", contentOf(t, path)))...), want)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestJavasWorkerSumsSequenceFilesOfEveryCodec(t *testing.T) {
	const files, sumOfSquares = 11, 40 * 41 * 81 / 6
	for _, workers := range []string{"1", "17"} {
		r := testenv.Run(t, "-w", "SumSequenceFileWorker", "-m", "SumMaster", "-i", sequenceFiles+"squares-*", "-c1", "--workers", workers)
		if want := fmt.Sprintf(`{"sum":%d}`, files*sumOfSquares); string(r.Result) != want {
			t.Errorf("%s workers gave %s, want %s", workers, r.Result, want)
		}
	}
}

// A file to predict that lacks the first feature must not shift the others.
func TestPredictCountsSparseFeaturesAsTrainingDid(t *testing.T) {
	for _, first := range []int{0, 1} {
		var rows strings.Builder
		for i := range 20 {
			x, y := i%3, i%5
			fmt.Fprintf(&rows, "%d %d:%d %d:%d\n", x+10*y, first, x, first+1, y)
		}
		model := filepath.Join(t.TempDir(), "model.json")
		testenv.Run(t, "linear", "-i", testenv.File(t, "train.txt", rows.String()), "-o", model)
		out, err := testenv.Command(t, "predict", model, "-i", testenv.File(t, "new.libsvm", fmt.Sprintf("0 %d:7\n", first+1))).Output()
		got, _ := strconv.ParseFloat(strings.TrimSpace(strings.TrimPrefix(string(out), "prediction")), 64)
		if err != nil || math.Abs(got-70) > 1e-3 {
			t.Errorf("counting from %d gave %q, %v; want 70", first, out, err)
		}
	}
}

func TestKeysInNoFixedOrderNeedTheLabelNamed(t *testing.T) {
	job := []string{"linear", "-i", testenv.File(t, "rows.jsonl", `{"x":1,"y":2}`+"\n"+`{"y":4,"x":2}`+"\n"+`{"y":8,"x":4}`)}
	wantText(t, testenv.Try(t, job...).Error, "rows.jsonl", "--label y")
	wantSameFit(t, "x by y", 1e-6, linearFit(t, append(job, "--label=x")...), []float64{3, 0, 0, 0.5})
}

func TestANestedParquetColumnCanBeIgnored(t *testing.T) {
	job := []string{"logistic", "-Dlogistic.l2=1", "-i", parquetFiles + "nested.parquet"}
	wantText(t, testenv.Try(t, append(job, "--ignore=tags,6")...).Error, "nested.parquet", `column "point"`, "list, map or struct")
	wantText(t, string(testenv.Run(t, append(job, "--ignore=tags,point,__index_level_0__")...).Result), `"features":["x","at"]`)
}

func TestBadFilesAreRefusedByNameAndPlace(t *testing.T) {
	parquet, records := contentOf(t, parquetFiles+"table.parquet"), contentOf(t, sequenceFiles+"table.seq")
	objects := strings.Repeat(`{"x":1,"y":0}`+"\n"+`{"x":2,"y":1}`+"\n", 600)
	for _, c := range []struct{ name, content, want string }{
		{"late.jsonl", objects + `{"x":1,"z":2,"y":0}`, `line 1201: the key "z"`},
		{"cut.jsonl", objects + `{"x":1,"y"`, "line 1201: the line ends inside its object"},
		{"array.json", "[\n" + strings.ReplaceAll(objects, "\n", ",\n") + "{}]", "JSON array"},
		{"pretty.json", "{\n  \"x\": 1,\n  \"y\": 0\n}\n", "on one line"},
		{"twice.libsvm", "# a remark\n+1 1:1\n-1 2:1 2:3\n", "line 3: the index 2 comes twice"},
		{"cut.parquet", parquet[:len(parquet)/2], "cut short"},
		{"hole.parquet", parquet[:4] + "\xff\xff\xff\xff" + parquet[8:], `column "mass": the page at byte 4, in row group 1, is damaged`},
		{"cut.seq", records[:len(records)-5], "the block at byte"},
	} {
		r := testenv.Try(t, "logistic", "--workers=2", "-i", testenv.File(t, c.name, c.content))
		if wantText(t, r.Error, c.name, c.want); r.Exit != 1 {
			t.Errorf("%s gave the exit status %d", c.name, r.Exit)
		}
	}
}
