package plugins

import (
	"time"

	"github.com/guagua-go/guagua/core"
)

// Links carry opaque frames between the master and each worker, whole and in
// order. One goroutine uses them at a time.
//
// When a task dies or a connection breaks, frames are lost, and that is no
// error. Instead the worker receives an empty frame, which means that its link
// is new and that it should repeat itself.
type Links interface {
	// Send delivers one frame, made of head and then body, and keeps neither.
	Send(to core.TaskID, head, body []byte) error
	// Receive waits for a frame from any peer. The frame is valid until the
	// next Receive. At a deadline that is not zero, the error is
	// os.ErrDeadlineExceeded.
	Receive(deadline time.Time) (from core.TaskID, frame []byte, err error)
}

// MaxFrame is the size of the largest frame that Links carry.
const MaxFrame = 1<<31 - 1

// A Gate is a coordinator's Links that also decide when a barrier may open
// without every worker. Whatever it says, a barrier waits for one worker at
// least, and for every worker that keeps state.
type Gate interface {
	// Patience returns how long after it formed a barrier may open with this
	// many workers present. If ok is false, the job's settings decide.
	Patience(present int) (wait time.Duration, ok bool)
}
