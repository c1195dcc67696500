package core

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// A Phase is the kind of call that a plugin is in.
type Phase uint8

// The phases, in the order in which a task meets them.
const (
	Loading Phase = iota
	BeforeApplication
	BeforeIteration
	Computing
	AfterIteration
	Finishing
	AfterApplication
	Saving
	Restoring
)

// A Position says what a task is doing.
type Position struct {
	Task      TaskID
	Plugin    string
	Phase     Phase
	Iteration int
}

var phaseWords = [...]string{
	Loading:           "loading",
	BeforeApplication: "before the first iteration",
	BeforeIteration:   "before iteration %d",
	Computing:         "iteration %d",
	AfterIteration:    "after iteration %d",
	Finishing:         "finishing after iteration %d",
	AfterApplication:  "final hook after iteration %d",
	Saving:            "saving iteration %d",
	Restoring:         "restoring iteration %d",
}

func (p Position) String() string {
	when := phaseWords[p.Phase]
	if p.Phase >= BeforeIteration {
		when = fmt.Sprintf(when, p.Iteration)
	}
	return fmt.Sprintf("%v, plugin %s, %s", p.Task, p.Plugin, when)
}

// An Error is a plugin's failure, with where it happened.
type Error struct {
	Position
	Err error
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Call runs a plugin's code. An error or a panic comes back as an *Error at
// p, unless a nested Call has placed it already.
func (p Position) Call(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if _, placed := errors.AsType[*Error](err); err != nil && !placed {
			err = &Error{Position: p, Err: err}
		}
	}()
	return f()
}
