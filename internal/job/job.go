// Package job takes a job from its settings to its report: it finds the
// plugins, plans the input, has the supervisor run it, and commits the output.
package job

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/checkpoint"
	"github.com/guagua-go/guagua/internal/control"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/supervisor"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/secret"
)

// A Request is what a user asks for.
type Request struct {
	Settings *settings.Set
	// Compiled are the plugins of this binary.
	Compiled []plugins.Plugin
	Log      io.Writer
	// Progress may be nil.
	Progress func(supervisor.Progress)
}

// A Report is how a job went.
type Report struct {
	supervisor.Ending
	ID      string
	Workers int
	Total   time.Duration
	// Written says that the result is in an output file.
	Written bool
	// Resumable says that the job is kept for Resume.
	Resumable bool
}

// A UsageError is the fault of the command or the settings. The job has not
// started.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }
func (e UsageError) Unwrap() error { return e.Err }

// Run runs a new job. When ctx ends, the job is interrupted.
func Run(ctx context.Context, request Request) Report {
	return execute(ctx, request, newRecord())
}

func execute(ctx context.Context, request Request, record *Record) Report {
	began := time.Now()
	request.Log = &lockedWriter{w: request.Log}
	r := runner{record: record, report: Report{ID: record.ID}}
	if err := r.run(ctx, request); err != nil {
		r.report.Outcome, r.report.Err = core.Failed, err
		if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
			r.report.Outcome, r.report.Err = core.Interrupted, supervisor.ErrInterrupted
		}
	}
	if r.report.Outcome != core.Succeeded {
		r.report.Result = core.Result{}
	}
	r.tidy()
	r.report.Total = time.Since(began)
	return r.report
}

type runner struct {
	*Setup
	record      *Record
	spec        *control.Spec
	checkpoints *checkpoint.Folder // nil until the job is about to start
	report      Report
}

// run returns the errors that are not the supervisor's.
func (r *runner) run(ctx context.Context, request Request) (err error) {
	if r.Setup, err = Open(ctx, request); err != nil {
		return err
	}
	if r.spec, err = r.specify(r.record.ID); err != nil {
		return err
	}
	r.report.Workers = r.spec.Workers
	if r.spec.Run.Secret, err = secret.ForJob(); err != nil {
		return UsageError{err}
	}
	r.spec.Run.Epoch = 1
	if err := r.checkZooKeeper(); err != nil {
		return UsageError{err}
	}
	output, err := newOutput(r.spec, r.Log)
	if err != nil {
		return UsageError{err}
	}
	defer output.discard()

	checkpoints := r.record.checkpoints(r.Values)
	sources := sync.OnceValue(func() map[string]string { return fingerprint(r.spec) })
	from, err := checkpoints.Latest(r.Log)
	if err != nil {
		return err
	}
	if from.Iteration > 0 {
		if err := compare(from.Sources, sources()); err != nil {
			return UsageError{err}
		}
		r.Log.Info("resuming", "job", r.record.ID, "iteration", from.Iteration+1)
	}
	release, err := r.prepareCoordinator(ctx)
	defer release()
	if err != nil {
		return err
	}
	launcher, err := r.launcher(r.launcherName(r.spec), r.spec.Workers, r.spec.Run)
	if err != nil {
		return err
	}
	defer launcher.Close()
	if concluder, ok := launcher.(plugins.Concluder); ok {
		defer func() { concluder.Conclude(errors.Join(err, r.report.Err)) }()
	}

	if err := r.record.keep(r.spec); err != nil {
		r.Log.Warn("this job cannot be resumed: set GUAGUA_HOME to a folder that you can write to", "error", err)
	}
	r.checkpoints = checkpoints
	r.report.Ending = supervisor.Run(ctx, supervisor.Job{
		Spec:     r.spec,
		Launcher: launcher,
		From:     from,
		Log:      r.Log,
		Store: func(c checkpoint.Checkpoint) error {
			c.Sources = sources()
			return r.record.store(checkpoints, &c)
		},
		Rows:     output.addRows,
		Progress: request.Progress,
	})
	if r.report.Outcome != core.Succeeded {
		return nil
	}
	r.report.Written = output.file != ""
	return output.commit(r.report.Result, r.report.Attempts)
}

// tidy keeps a job's record and checkpoints only if there is work to resume.
func (r *runner) tidy() {
	defer r.record.release()
	if r.checkpoints == nil {
		return
	}
	if r.report.Outcome == core.Interrupted || r.report.Outcome == core.Failed && !r.checkpoints.Empty() {
		r.report.Resumable = r.record.held()
	} else if err := errors.Join(r.checkpoints.Remove(), r.record.remove()); err != nil {
		r.Log.Debug("cannot remove the job's checkpoints", "error", err)
	}
}

// A lockedWriter lets the supervisor and every task share the user's writer.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// Refuse returns the report of a job that could not be started.
func Refuse(err error) Report {
	return Report{Ending: supervisor.Ending{Outcome: core.Failed, Err: err}}
}
