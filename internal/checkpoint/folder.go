package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins/store"
)

const prefix = "checkpoint-"

// A Folder holds the two latest checkpoints of one job.
type Folder struct {
	Store store.Store
	Path  string
	// Leased says that the folder is taken away from a writer that has lost its
	// lease, so Write must not make it again. Its store must be a Tree.
	Leased bool
	good   int // the iteration of the last one that was written or read
}

// Write adds a checkpoint. Only when it is safely on disk are older ones
// removed, so a full disk loses nothing.
func (f *Folder) Write(c *Checkpoint) error {
	write := f.Store.Write
	if f.Leased {
		tree, err := store.TreeOf(f.Store, f.Path)
		if err != nil {
			return err
		}
		write = tree.Replace
	}
	if err := write(f.file(c.Iteration), 0o600, c.writeTo); err != nil {
		return err
	}
	keep := []int{f.good, c.Iteration}
	f.good = c.Iteration
	return f.removeAllBut(keep...)
}

// Latest returns the newest checkpoint that is whole, or else the job's start.
func (f *Folder) Latest(log hclog.Logger) (*Checkpoint, error) {
	iterations, err := f.list()
	if err != nil {
		return nil, err
	}
	for _, iteration := range slices.Backward(iterations) {
		file, err := store.ReadFile(f.Store, f.file(iteration))
		if err != nil {
			return nil, err
		}
		switch c, err := parse(file); {
		case err == nil:
			f.good = iteration
			return c, nil
		case errors.Is(err, errDamaged):
			log.Warn("skipping a damaged checkpoint", "file", f.file(iteration))
		default:
			return nil, fmt.Errorf("%s: %w", f.file(iteration), err)
		}
	}
	return &Checkpoint{}, nil
}

// Empty reports whether the folder is known to hold no checkpoint.
func (f *Folder) Empty() bool {
	iterations, err := f.list()
	return err == nil && len(iterations) == 0
}

// Remove deletes the checkpoints, and the folder if nothing else is in it.
func (f *Folder) Remove() error {
	err := f.removeAllBut()
	_ = f.Store.Remove(f.Path)
	return err
}

func (f *Folder) removeAllBut(keep ...int) error {
	iterations, err := f.list()
	for _, iteration := range iterations {
		if !slices.Contains(keep, iteration) {
			err = errors.Join(err, f.Store.Remove(f.file(iteration)))
		}
	}
	if tree, noTree := store.TreeOf(f.Store, f.Path); noTree == nil {
		err = errors.Join(err, tree.Sweep(f.Path))
	}
	return err
}

func (f *Folder) file(iteration int) string {
	return store.Join(f.Path, prefix+strconv.Itoa(iteration))
}

// list returns the iterations that have a file, in order.
func (f *Folder) list() ([]int, error) {
	entries, err := f.Store.List(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var iterations []int
	for _, entry := range entries {
		number, ours := strings.CutPrefix(store.Base(entry.Path), prefix)
		if iteration, err := strconv.Atoi(number); ours && err == nil {
			iterations = append(iterations, iteration)
		}
	}
	slices.Sort(iterations)
	return iterations, err
}
