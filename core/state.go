package core

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// A State is what a plugin keeps between iterations, besides its loaded data.
// A nil State says nothing, so the plugin can only start from iteration 1.
type State interface {
	// Save returns bytes that the caller may keep.
	Save() ([]byte, error)
	// Restore puts back what Save returned, here or in another process.
	Restore(saved []byte) error
}

// Stateless is the State of a plugin that keeps nothing on which results
// depend.
var Stateless State = stateless{}

type stateless struct{}

func (stateless) Save() ([]byte, error) { return nil, nil }
func (stateless) Restore([]byte) error  { return nil }

// A Checkpoint is one task as it stood after an iteration.
type Checkpoint struct {
	Iteration int
	Master    Result
	// States holds what each plugin saved that is not Stateless, in the
	// chain's order with the computable last.
	States [][]byte
}

// A Jump is the error with which a coordinator abandons the iteration in
// progress, because the job has gone back or has left this task behind. The
// loop restores To and goes on from there.
type Jump struct{ To Checkpoint }

func (j *Jump) Error() string { return fmt.Sprintf("jump to iteration %d", j.To.Iteration) }

var errUndeclared = errors.New("it declares no state, so it can only start from iteration 1")

type keeper struct {
	plugin string
	state  State
}

// keepers lists the plugins that are not Stateless.
func (l *Loop) keepers() []keeper {
	var all []keeper
	for _, in := range l.Interceptors {
		all = append(all, keeper{in.Name, in.State})
	}
	all = append(all, keeper{l.Computable.Name, l.Computable.State})
	return slices.DeleteFunc(all, func(k keeper) bool { return k.state == Stateless })
}

// Save takes a checkpoint. Call it between iterations.
func (l *Loop) Save() (Checkpoint, error) {
	c := Checkpoint{Iteration: l.Step.Round(), Master: l.Step.Master}
	c.Master.Data = bytes.Clone(c.Master.Data)
	for _, k := range l.keepers() {
		err := l.Call(k.plugin, Saving, func() error {
			if k.state == nil {
				return errUndeclared
			}
			saved, err := k.state.Save()
			c.States = append(c.States, saved)
			return err
		})
		if err != nil {
			return Checkpoint{}, err
		}
	}
	return c, nil
}

// Restore moves the task to a checkpoint, before Run or between iterations.
func (l *Loop) Restore(c Checkpoint) error {
	l.setRound(c.Iteration)
	l.Step.Master = c.Master
	keepers := l.keepers()
	for i, k := range keepers {
		err := l.Call(k.plugin, Restoring, func() error {
			if k.state == nil {
				return errUndeclared
			}
			if len(c.States) != len(keepers) {
				return fmt.Errorf("the checkpoint holds %d states for %d plugins", len(c.States), len(keepers))
			}
			return k.state.Restore(c.States[i])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A Recovery says how much it takes to put a task back where it was. A greater
// value takes more.
type Recovery int

// The kinds of recovery.
const (
	// Alone: every plugin is Stateless, so the task can start anywhere.
	Alone Recovery = iota
	// FromCheckpoint: some plugins save and restore their state.
	FromCheckpoint
	// FromStart: some plugin says nothing of its state.
	FromStart
)

// Recovery returns what the most demanding of the loop's plugins takes.
func (l *Loop) Recovery() Recovery {
	switch {
	case l.Undeclared() != "":
		return FromStart
	case len(l.keepers()) > 0:
		return FromCheckpoint
	}
	return Alone
}

// Undeclared names the first plugin that says nothing of its state, if any.
func (l *Loop) Undeclared() string {
	for _, k := range l.keepers() {
		if k.state == nil {
			return k.plugin
		}
	}
	return ""
}
