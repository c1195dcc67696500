package election

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins/store"
)

const epochPrefix = "epoch-"

// A Folder holds the files that a job's commands share. A leader
// writes only in the subfolder of its epoch, which the next leader renames. So
// an old leader's writes fail, however long it has been suspended.
type Folder struct {
	Tree store.Tree
	Path string
}

// Of returns the subfolder of an epoch.
func (f Folder) Of(epoch int) string {
	return store.Join(f.Path, epochPrefix+strconv.Itoa(epoch))
}

// Latest returns the last epoch that has seized the folder, or 0.
func (f Folder) Latest() (latest int, err error) {
	entries, err := f.Tree.List(f.Path)
	for _, entry := range entries {
		number, ours := strings.CutPrefix(store.Base(entry.Path), epochPrefix)
		if epoch, err := strconv.Atoi(number); ours && err == nil {
			latest = max(latest, epoch)
		}
	}
	return latest, err
}

// Seize moves what earlier leaders wrote to an epoch's subfolder. The error is
// ErrDeposed if a later leader has been first.
func (f Folder) Seize(epoch int) error {
	for {
		latest, err := f.Latest()
		switch {
		case err != nil:
			return err
		case latest >= epoch:
			return ErrDeposed
		case latest == 0:
			return f.Tree.Mkdir(f.Of(epoch), 0o700)
		}
		if err := f.Tree.Rename(f.Of(latest), f.Of(epoch)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
}
