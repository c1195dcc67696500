package text_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text"
)

var (
	lines      = input.Need{Form: input.AsLines}
	unlabelled = input.Need{Form: input.AsTable}
	classified = input.Need{Form: input.AsTable, Label: input.Class}
	regression = input.Need{Form: input.AsTable, Label: input.Number}
)

// write makes a folder with the files a.csv, b.csv and so on.
func write(t testing.TB, contents ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i, content := range contents {
		writeFile(t, filepath.Join(folder, fmt.Sprintf("%c.csv", 'a'+i)), content)
	}
	return folder
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// A job reads a table as a real one does, with its messages serialized.
type job struct {
	need             input.Need
	options          text.Options
	workers, threads int
	alloc            input.Allocator
}

// read returns the blocks of all workers as one table.
func (j job) read(path string) (*input.Table, error) {
	plan, err := text.NewPlan([]string{path}, max(j.workers, 1), j.need, j.options)
	if err != nil {
		return nil, err
	}
	plan = send(plan)
	shares, summaries := make([]*text.Share, plan.Workers), make([]text.Summary, plan.Workers)
	for i := range shares {
		if shares[i], err = plan.Load(i+1, j.threads, j.alloc, nil); err != nil {
			return nil, err
		}
		summaries[i] = send(shares[i].Summary)
	}
	d, err := plan.Merge(summaries)
	if err != nil {
		return nil, err
	}
	table := &input.Table{Description: *d}
	for _, share := range shares {
		blocks, _ := table.Blocks.(input.InMemory)
		table.Blocks = append(blocks, share.Prepare(d).Blocks.(input.InMemory)...)
	}
	return table, nil
}

func (j job) mustRead(t testing.TB, path string) *input.Table {
	t.Helper()
	table, err := j.read(path)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func send[T any](value T) (received T) {
	data, err := msgpack.Marshal(value)
	if err = errors.Join(err, msgpack.Unmarshal(data, &received)); err != nil {
		panic(err)
	}
	return received
}

// show prints a table like "x y>kind | 1 2>a | 3 4>b".
func show(table *input.Table) string {
	var names []string
	for _, f := range table.Features {
		names = append(names, f)
	}
	rows := []string{strings.TrimSuffix(strings.Join(names, " ")+">"+table.Label, ">")}
	for _, b := range table.Blocks.(input.InMemory) {
		for i := range b.Rows {
			row := strings.Trim(fmt.Sprint(b.Features[i*len(names):][:len(names)]), "[]")
			if table.Classes != nil {
				row += ">" + table.Classes[int(b.Labels[i])]
			} else if b.Labels != nil {
				row += fmt.Sprint(">", b.Labels[i])
			}
			rows = append(rows, row)
		}
	}
	return strings.Join(rows, " | ")
}

// wantError checks that err has each of the parts that "..." separates, and whose fault it is.
func wantError(t *testing.T, err error, usage bool, parts string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want %q", parts)
	}
	for part := range strings.SplitSeq(parts, "...") {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %q; want %q in it", err, part)
		}
	}
	if _, got := errors.AsType[text.UsageError](err); got != usage {
		t.Errorf("is %q a usage error? %v; want %v", err, got, usage)
	}
}
