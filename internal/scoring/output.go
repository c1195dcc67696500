package scoring

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text"
	"github.com/guagua-go/guagua/plugins/store"
)

// WriteFile writes a whole file or leaves the old one, on any store. It refuses
// to replace the model.
func (j Job) WriteFile(path string, fill func(io.Writer) error) error {
	if j.sameFile(path, j.path) {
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
	// A plan that needs no table only lists the files, and takes no columns.
	env := without(p.job.env, text.Label.Key, text.LabelType.Key, text.ValidationShare.Key, text.ValidationInput.Key)
	plan, err := text.NewPlan(env, p.job.inputs, 1, input.Need{})
	if err != nil {
		return err
	}
	for _, file := range plan.Files {
		if p.job.sameFile(path, string(file.Path)) {
			return UsageError{fmt.Errorf("cannot write to %s: it is the input", path)}
		}
	}
	return p.job.WriteFile(path, func(w io.Writer) error { return p.Write(ctx, w) })
}

// sameFile allows for links, and for the several names of a cluster.
func (j Job) sameFile(a, b string) bool {
	restA, aIsLocal := store.LocalPath(a)
	restB, bIsLocal := store.LocalPath(b)
	if aIsLocal && bIsLocal {
		infoA, _ := os.Stat(restA)
		infoB, _ := os.Stat(restB)
		return os.SameFile(infoA, infoB)
	} else if restA != restB {
		return false
	}
	infoA, errA := j.files.Stat(a)
	infoB, errB := j.files.Stat(b)
	return errA == nil && errB == nil && infoA.Size == infoB.Size && infoA.Modified.Equal(infoB.Modified)
}
