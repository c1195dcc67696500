package job

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/control"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/plugins/atomicfile"
	"github.com/guagua-go/guagua/serializer"
)

// An output is a job's result file and its folder of emitted rows. Neither
// changes until publish.
type output struct {
	file, folder string
	staging      string // becomes folder
	warnOfRows   func()

	mu    sync.Mutex
	parts map[attempt]*os.File
}

type attempt struct {
	id     core.TaskID
	number int
}

// newOutput checks now what would otherwise fail after all the work is done.
func newOutput(spec *control.Spec, log hclog.Logger) (*output, error) {
	o := &output{
		file:   settings.OutputFile.Get(spec.Settings),
		folder: settings.OutputDir.Get(spec.Settings),
		parts:  map[attempt]*os.File{},
		warnOfRows: sync.OnceFunc(func() {
			log.Warn("the job emits rows: to keep them, set " + settings.OutputDir.Key + " to a new folder")
		}),
	}
	if o.file != "" {
		if err := checkFile(o.file, spec); err != nil {
			return nil, fmt.Errorf("cannot write the result to %s: %w", o.file, err)
		}
	}
	if o.folder != "" {
		o.staging = atomicfile.Beside(o.folder)
		if err := checkFolder(o.folder, o.staging); err != nil {
			return nil, fmt.Errorf("cannot write rows to %s: %w", o.folder, err)
		}
	}
	return o, nil
}

func checkFile(path string, spec *control.Spec) error {
	if target, err := os.Stat(path); err == nil && spec.Plan != nil {
		for _, input := range spec.Plan.Files {
			if source, err := os.Stat(string(input.Path)); err == nil && os.SameFile(source, target) {
				return errors.New("it is the job's input")
			}
		}
	}
	return atomicfile.Probe(path)
}

func checkFolder(path, staging string) error {
	entries, err := os.ReadDir(path)
	if len(entries) > 0 {
		return errors.New("it is not empty: remove it, or name a new folder")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Unwrap(err)
	}
	return atomicfile.Probe(staging)
}

func (o *output) addRows(id core.TaskID, number int, lines []byte) error {
	if o.folder == "" {
		o.warnOfRows()
		return nil
	}
	part, err := o.part(attempt{id, number})
	if err == nil {
		_, err = part.Write(lines)
	}
	if err != nil {
		return fmt.Errorf("writing the rows of %v for %s: %w", id, o.folder, err)
	}
	return nil
}

func (o *output) part(a attempt) (part *os.File, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if part = o.parts[a]; part != nil {
		return part, nil
	}
	if err := os.MkdirAll(o.staging, 0o777); err != nil {
		return nil, err
	}
	if part, err = os.Create(filepath.Join(o.staging, fmt.Sprintf("%d.%d", a.id, a.number))); err == nil {
		o.parts[a] = part
	}
	return part, err
}

// seal leaves in the staging folder the rows of each task's last attempt.
func (o *output) seal(attempts []int) error {
	if o.folder == "" {
		return nil
	}
	err := os.MkdirAll(o.staging, 0o777)
	for a, part := range o.parts {
		if a.number == attempts[a.id] {
			name := filepath.Join(o.staging, fmt.Sprintf("part-%05d", a.id))
			err = errors.Join(err, part.Sync(), os.Rename(part.Name(), name))
		} else {
			err = errors.Join(err, os.Remove(part.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write rows to %s: %w", o.folder, err)
	}
	return nil
}

// rows returns the name of the staging folder, which lies beside the real one.
func (o *output) rows() string { return filepath.Base(o.staging) }

// publish moves sealed rows into place, and writes the result.
func (o *output) publish(rows string, result core.Result) error {
	if o.folder != "" {
		if err := o.moveRows(filepath.Join(filepath.Dir(o.staging), rows)); err != nil {
			return fmt.Errorf("cannot write rows to %s: %w", o.folder, err)
		}
	}
	if o.file != "" {
		if err := atomicfile.Write(o.file, 0o666, func(w io.Writer) error { return WriteResult(w, result) }); err != nil {
			return fmt.Errorf("cannot write the result to %s: %w", o.file, err)
		}
	}
	return nil
}

// moveRows allows for another of the job's commands having done so.
func (o *output) moveRows(staging string) error {
	if isMissing(staging) {
		return nil
	}
	if info, err := os.Lstat(o.folder); err == nil && info.IsDir() {
		_ = os.Remove(o.folder) // only if it is still empty
	}
	err := atomicfile.Rename(staging, o.folder)
	if _, unmoved := errors.AsType[*os.LinkError](err); unmoved && isMissing(staging) {
		return nil
	}
	return err
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// discard removes whatever has not been published.
func (o *output) discard() {
	for _, part := range o.parts {
		_ = part.Close()
	}
	clear(o.parts)
	if o.staging != "" {
		_ = os.RemoveAll(o.staging)
	}
}

// WriteResult writes a result as one line of JSON.
func WriteResult(w io.Writer, result core.Result) error {
	if len(result.Data) == 0 {
		_, err := io.WriteString(w, "null\n")
		return err
	}
	if err := serializer.WriteJSON(w, result.Data); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
