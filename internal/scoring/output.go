package scoring

import (
	"context"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/plugins/store"
)

// WriteFile writes a whole file or leaves the old one, on any store. It refuses
// to replace the model.
func (j Job) WriteFile(path string, fill func(io.Writer) error) error {
	if store.SameFile(j.files, path, j.path) {
		return UsageError{fmt.Errorf("cannot write to %s: it is the model", path)}
	}
	if err := store.Probe(j.files, path); err != nil {
		return UsageError{fmt.Errorf("cannot write to %s: %w", path, err)}
	}
	if err := j.files.Write(path, 0o666, fill); err != nil {
		return fmt.Errorf("%s was not written: %w", path, store.Cause(err))
	}
	return nil
}

// WriteFile is Job.WriteFile with the predictions. It also refuses to replace
// an input.
func (p *Predictions) WriteFile(ctx context.Context, path string) error {
	for _, input := range p.stream.Files() {
		if store.SameFile(p.job.files, path, input) {
			return UsageError{fmt.Errorf("cannot write to %s: it is the input", path)}
		}
	}
	return p.job.WriteFile(path, func(w io.Writer) error { return p.Write(ctx, w) })
}
