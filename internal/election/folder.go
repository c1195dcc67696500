package election

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const epochPrefix = "epoch-"

// A Folder is the path of the files that a job's commands share. A leader
// writes only in the subfolder of its epoch, which the next leader renames. So
// an old leader's writes fail, however long it has been suspended.
type Folder string

// Of returns the subfolder of an epoch.
func (f Folder) Of(epoch int) string {
	return filepath.Join(string(f), epochPrefix+strconv.Itoa(epoch))
}

// Latest returns the last epoch that has seized the folder, or 0.
func (f Folder) Latest() (latest int, err error) {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		number, ours := strings.CutPrefix(entry.Name(), epochPrefix)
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
			return os.Mkdir(f.Of(epoch), 0o700)
		}
		if err := os.Rename(f.Of(latest), f.Of(epoch)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
}
