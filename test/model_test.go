package test_test

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

const (
	modelsV1 = "../plugins/model/testdata/v1/"
	rowsV1   = modelsV1 + "rows.csv"
	// sparseModel has five features.
	sparseModel = `{"format":"guagua-model","version":1,"algorithm":"linear","intercept":0.5,"weights":[1,10,100,1000,10000]}`
)

// useModel runs a command, and wants an exit status.
func useModel(t testing.TB, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd := testenv.Command(t, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("guagua %q gave %v, and not status %d:\n%s", args, err, status, &log)
	}
	return out.String(), log.String()
}

// trainModel returns the path of a trained model.
func trainModel(t testing.TB, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.json")
	testenv.Run(t, append(args, "--workers=2", "-o", path)...)
	return path
}

func textOf(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// wantPredictions compares two tables, allowing numbers the rounding of a few
// layers of float32.
func wantPredictions(t testing.TB, name, got, want string) {
	t.Helper()
	near := func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-5*max(1, math.Abs(y))
	}
	gotRows, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	wantRows, _ := csv.NewReader(strings.NewReader(want)).ReadAll()
	if err != nil || len(gotRows) != len(wantRows) || len(wantRows) < 2 {
		t.Fatalf("%s has %d lines (%v), and should have %d", name, len(gotRows), err, len(wantRows))
	}
	for i := range wantRows {
		if !slices.EqualFunc(gotRows[i], wantRows[i], near) {
			t.Fatalf("%s, line %d: got %q, want %q", name, i+1, gotRows[i], wantRows[i])
		}
	}
}

func storedModels(t testing.TB) []string {
	paths, _ := filepath.Glob(modelsV1 + "*.json")
	if len(paths) == 0 {
		t.Fatal("there are no models in " + modelsV1)
	}
	return paths
}

func TestPredictReadsModelsOfVersion1(t *testing.T) {
	for _, path := range storedModels(t) {
		out, log := useModel(t, 0, "predict", path, "-i", rowsV1)
		wantPredictions(t, path, out, textOf(t, strings.TrimSuffix(path, ".json")+".csv"))
		wantText(t, log, "2 missing cells", "1 cell had a category")
	}
	useModel(t, 0, "predict", "testdata/model-v1.json", "-i", "../examples/data/churn.csv")
}

func TestPredictMatchesColumnsByName(t *testing.T) {
	const want = "id,prediction\n'=a,1.625\n\"b,\"\"c\"\"\",22.3125\n"
	for _, table := range []string{
		"id,time,size,colour\n=a,1700000000,1.5,red\n\"b,\"\"c\"\"\",1700000007,-2.25,green\n",
		"price,Colour,SIZE,id,time\n7,red,1.5,=a,1700000000\n,green,-2.25,\"b,\"\"c\"\"\",1700000007\n",
	} {
		if out, _ := useModel(t, 0, "predict", modelsV1+"linear.json", "-i", testenv.File(t, "new.csv", table), "--keep", "id", "-Dguagua.data.weight=w"); out != want {
			t.Errorf("got %q for %q", out, table)
		}
	}
}

func TestPredictTakesSparseRows(t *testing.T) {
	rows := testenv.File(t, "rows.libsvm", "0 0:2 2:-1\n0\n0 4:1 9:7\n")
	if out, _ := useModel(t, 0, "predict", testenv.File(t, "model.json", sparseModel), "-i", rows); out != "prediction\n-97.5\n0.5\n10000.5\n" {
		t.Errorf("got %q", out)
	}
}

func TestPredictEndsQuietlyWhenItsReaderLeaves(t *testing.T) {
	rows := testenv.File(t, "rows.csv", "time,size,colour\n"+strings.Repeat("1700000000,1,red\n", 200_000))
	var log bytes.Buffer
	cmd := testenv.Command(t, "predict", modelsV1+"logistic.json", "-i", rows, "-Dguagua.log.level=warn")
	cmd.Stderr = &log
	pipe, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the command did not start:", err)
	}
	header, _ := bufio.NewReader(pipe).ReadString('\n')
	_ = pipe.Close()
	if err := cmd.Wait(); err != nil || log.Len() > 0 || header != "prediction,p_no,p_yes\n" {
		t.Errorf("%v after %q: %s", err, header, &log)
	}
}

func TestModelCommandsRefuseAndChangeNothing(t *testing.T) {
	stored, table := textOf(t, modelsV1+"logistic.json"), textOf(t, rowsV1)
	model, rows, old := testenv.File(t, "model.json", stored), testenv.File(t, "rows.csv", table), testenv.File(t, "old.csv", "old")
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(rows, link); err != nil {
		t.Fatal(err)
	}
	names := strings.NewReplacer("MODEL", model, "ROWS", rows, "OLD", old, "LINK", link, "FOLDER", filepath.Dir(rows),
		"BAD", testenv.File(t, "bad.csv", table+"g,soon,1,red\n"),
		"LATER", testenv.File(t, "later.json", strings.Replace(stored, `"version": 1`, `"version": 2`, 1)),
		"STRANGE", testenv.File(t, "strange.csv", "time,size,colour,sold\n1,1,red,no\n1,1,red,maybe\n"))
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"predict MODEL", 2, "with -i"},
		{"predict absent.json -i ROWS", 2, "absent.json: no such file"},
		{"predict FOLDER -i ROWS", 2, "it is a folder"},
		{"predict MODEL -i absent.csv -o OLD", 2, "absent.csv"},
		{"predict MODEL -i ROWS --keep name", 2, "name"},
		{"predict MODEL -i ROWS -Dguagua.data.separater=tab", 2, "guagua.data.separator"},
		{"predict MODEL -i ROWS -o MODEL", 2, "it is the model"},
		{"predict MODEL -i ROWS -o LINK", 2, "it is the input"},
		{"predict MODEL -i FOLDER -o ROWS", 2, "it is the input"},
		{"predict MODEL -i ROWS -o FOLDER/absent/out.csv", 2, "cannot write to"},
		{"predict MODEL -i BAD -o OLD", 1, "bad.csv line 8"},
		{"predict ROWS -i ROWS", 1, "line 1 is not JSON"},
		{"evaluate LATER -i ROWS", 1, "upgrade guagua"},
		{"evaluate MODEL -i STRANGE", 1, `the label is "maybe"`},
		{"export MODEL", 2, "-o model.onnx"},
		{"export MODEL -o MODEL", 2, "it is the model"},
		{"export LATER -o OLD", 1, "upgrade guagua"},
	} {
		args := strings.Fields(c.args)
		for i := range args {
			args[i] = names.Replace(args[i])
		}
		_, log := useModel(t, c.status, args...)
		wantText(t, log, c.want)
	}
	if left, _ := os.ReadDir(filepath.Dir(old)); len(left) != 1 || textOf(t, old) != "old" || textOf(t, model) != stored || textOf(t, rows) != table {
		t.Errorf("a file has changed, or a draft is left: %v", left)
	}
}

// The answers are scikit-learn's.
func TestEvaluateGivesTheKnownAnswers(t *testing.T) {
	for _, c := range []struct {
		data, training string
		want           map[string]any
	}{
		{"wdbc.csv", "logistic -Dlogistic.l2=0.01", map[string]any{
			"rows": 569.0, "accuracy": 561.0 / 569, "loss": 0.0728333, "auc": 0.996604,
			"classes": []any{"benign", "malignant"}, "confusion": []any{[]any{355.0, 2.0}, []any{6.0, 206.0}},
		}},
		{"iris.csv", "logistic -Dlogistic.l2=0.01", map[string]any{"accuracy": 144.0 / 150, "loss": 0.153265, "auc": 0.9984}},
		{"diabetes.csv", "linear", map[string]any{"loss": 2859.69635, "mse": 2859.69635, "rmse": 53.476129, "r2": 0.517748}},
		{"iris.csv", "kmeans -Dkmeans.k=3 --ignore=species", map[string]any{"rows": 150.0, "inertia": 78.851441}},
	} {
		data := testenv.Data(t, "public/"+c.data)
		out, _ := useModel(t, 0, "evaluate", trainModel(t, append(strings.Fields(c.training), "-i", data)...), "-i", data, "--json")
		var got map[string]any
		if err := json.Unmarshal([]byte(out), &got); err != nil {
			t.Fatal(err)
		}
		for key, want := range c.want {
			if !alike(want, got[key]) {
				t.Errorf("%s on %s: %s is %v, want %v", c.training, c.data, key, got[key], want)
			}
		}
	}
}
