package guagua

import (
	"errors"
	"math"
	"unsafe"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// Links carry opaque frames between the master and each worker, whole and in
// order. An empty frame tells a worker that its link is new, so pass it on.
type Links interface {
	// Send delivers one frame, and does not keep it.
	Send(to TaskID, frame []byte) error
	// Receive waits for a frame from any peer, or returns [ErrTimeUp]. The
	// frame is valid until the next Send or Receive.
	Receive(wait Milliseconds) (from TaskID, frame []byte, err error)
}

// A Gate is a coordinator's Links that also decide when a barrier may open
// without every worker.
type Gate interface {
	// Patience returns how long after it formed a barrier may open with this
	// many workers present. If ok is false, the job's settings decide.
	Patience(present int) (wait Milliseconds, ok bool)
}

// NoLimit is a wait without end.
const NoLimit Milliseconds = -1

// ErrTimeUp reports that no frame came in time.
var ErrTimeUp = errors.New("no frame came in time")

// timeUp stands for ErrTimeUp where the host expects a task.
const timeUp = -1

// taskLinks are the task's own. When they fail, the host reports why.
type taskLinks struct{}

func (taskLinks) Send(to TaskID, frame []byte) error {
	host.Send(int32(to), unsafe.SliceData(frame), uint32(len(frame)))
	return nil
}

func (taskLinks) Receive(wait Milliseconds) (TaskID, []byte, error) {
	from := host.Receive(int32(min(wait, math.MaxInt32)))
	if from == timeUp {
		return 0, nil, ErrTimeUp
	}
	return TaskID(from), read(host.In), nil
}

func installCoordinator(links Links, err error) error {
	handlers[hookSend] = func(to int) (int, error) { return 0, links.Send(TaskID(to), read(host.In)) }
	handlers[hookReceive] = func(wait int) (int, error) {
		from, frame, err := links.Receive(Milliseconds(wait))
		if errors.Is(err, ErrTimeUp) {
			return timeUp, nil
		}
		write(host.Out, frame)
		return int(from), err
	}
	if gate, ok := links.(Gate); ok {
		handlers[hookPatience] = func(present int) (int, error) {
			if wait, ok := gate.Patience(present); ok {
				return int(min(max(wait, 1), math.MaxInt32)), nil
			}
			return 0, nil
		}
	}
	return err
}
