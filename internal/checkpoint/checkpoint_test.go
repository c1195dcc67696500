package checkpoint

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/store"
)

func example(iteration int) *Checkpoint {
	return &Checkpoint{
		Iteration: iteration,
		Result:    []byte("\x81\xa3sum\x0f"),
		Halt:      true,
		States:    [][][]byte{{[]byte("master")}, nil, {[]byte("one"), []byte("two")}},
		Description: &input.Description{
			Rows: 3, Weight: 3, Columns: []input.Column{{Name: "x", Fill: 0.5}},
			Features: []string{"x"}, Means: []float64{0.5}, Deviations: []float64{2},
			Label: "y", Classes: []string{"0", "1"}, NumericClasses: true,
		},
		Sources: map[string]string{`input "a.csv"`: "10 bytes at 1"},
	}
}

func written(t *testing.T, iterations ...int) *Folder {
	f := &Folder{Store: store.Local{}, Path: filepath.Join(t.TempDir(), "job")}
	for _, iteration := range iterations {
		if err := f.Write(example(iteration)); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func wantLatest(t *testing.T, path string, want *Checkpoint) {
	t.Helper()
	got, err := (&Folder{Store: store.Local{}, Path: path}).Latest(hclog.NewNullLogger())
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v and error %v, want %+v", got, err, want)
	}
}

func TestVersion1StillOpens(t *testing.T) { wantLatest(t, "testdata/v1", example(7)) }

func TestNumbersAreOrderedByValueAndOnlyTwoAreKept(t *testing.T) {
	wantLatest(t, written(t, 9, 10).Path, example(10))
	f := written(t, 8, 9, 10, 11)
	wantLatest(t, f.Path, example(11))
	if kept, _ := f.list(); !slices.Equal(kept, []int{10, 11}) {
		t.Errorf("kept %v", kept)
	}
	if err := f.Remove(); err != nil {
		t.Fatal(err)
	}
	wantLatest(t, f.Path, &Checkpoint{})
}

func TestAnyDamageFallsBackToTheOneBefore(t *testing.T) {
	f := written(t, 1, 2)
	whole, err := os.ReadFile(f.file(2))
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(f.file(2), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			wantLatest(t, f.Path, example(1))
		}
	}
}

func TestALaterVersionIsRefusedAndNotSkipped(t *testing.T) {
	f := written(t, 1)
	file := binary.LittleEndian.AppendUint32([]byte(magic), version+1)
	sum := newChecksum()
	sum.Write(file)
	if err := os.WriteFile(f.file(2), binary.LittleEndian.AppendUint32(file, sum.Sum32()), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Latest(hclog.NewNullLogger()); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}
