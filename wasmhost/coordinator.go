package wasmhost

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// noLimit stands for a wait without end, and timeUp for one that has ended.
const noLimit, timeUp = -1, -1

// A coordinator is a guest's Links.
type coordinator struct {
	in       *instance
	sending  []byte
	received bytes.Buffer
	err      error // from Patience, which cannot return it
}

var _ plugins.Gate = (*coordinator)(nil)

func (g guest) coordinator(env *plugins.Env, launcher plugins.Links) (plugins.Links, error) {
	in, _, err := g.start(env, plugins.KindCoordinator, launcher)
	if err != nil {
		return nil, err
	}
	return &coordinator{in: in}, nil
}

func (c *coordinator) Send(to core.TaskID, head, body []byte) error {
	if c.err != nil {
		return c.err
	}
	c.sending = append(append(c.sending[:0], head...), body...)
	_, err := c.in.hook(call{hook: hookSend, in: c.sending}, int(to))
	return err
}

func (c *coordinator) Receive(deadline time.Time) (core.TaskID, []byte, error) {
	if c.err != nil {
		return 0, nil, c.err
	}
	c.received.Reset()
	from, err := c.in.hook(call{hook: hookReceive, out: c.in.wireOutput(&c.received)}, millisecondsUntil(deadline))
	switch {
	case err != nil:
		return 0, nil, err
	case from == timeUp && deadline.IsZero():
		return 0, nil, errors.New("its receive hook answered that the time was up, but there was no limit")
	case from == timeUp:
		return 0, nil, os.ErrDeadlineExceeded
	case !c.in.isPeer(int(from)):
		return 0, nil, fmt.Errorf("its receive hook answered %d, which is not a peer of %v", from, c.in.env.ID)
	}
	return core.TaskID(from), c.received.Bytes(), nil
}

// Patience leaves a failure for the next Send or Receive to report.
func (c *coordinator) Patience(present int) (time.Duration, bool) {
	milliseconds, err := c.in.hook(call{hook: hookPatience}, present)
	if err != nil {
		c.err = err
		return 0, false
	}
	return time.Duration(max(milliseconds, 0)) * time.Millisecond, milliseconds > 0
}

// millisecondsUntil rounds up, so that a wait never ends early.
func millisecondsUntil(deadline time.Time) int {
	if deadline.IsZero() {
		return noLimit
	}
	wait := min(max(time.Until(deadline), 0), math.MaxInt32*time.Millisecond)
	return int((wait + time.Millisecond - 1) / time.Millisecond)
}

func (in *instance) isPeer(task int) bool {
	if in.env.ID == core.Master {
		return 1 <= task && task <= in.env.Workers
	}
	return task == int(core.Master)
}

// useLinks ends a guest that has no links. It also ends one that goes on using
// them in a call that has failed, for it might do so for ever.
func (in *instance) useLinks() plugins.Links {
	in.require(in.links != nil, "a coordinator")
	if in.call.err != nil {
		in.abortf("the call has failed, so the guest should have returned")
	}
	return in.links
}

func (in *instance) send(a args) {
	links, peer := in.useLinks(), a.int(0)
	if !in.isPeer(peer) {
		in.abortf("%d is not a peer of %v", peer, in.env.ID)
	}
	if err := links.Send(core.TaskID(peer), nil, in.bytes(a, 1)); err != nil {
		in.failCall(err)
	}
}

func (in *instance) receive(a args) {
	var deadline time.Time
	if milliseconds := a.int(0); milliseconds >= 0 {
		deadline = time.Now().Add(time.Duration(milliseconds) * time.Millisecond)
	}
	from, frame, err := in.useLinks().Receive(deadline)
	if err != nil {
		from, frame = timeUp, nil
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			in.failCall(err)
		}
	}
	in.call.in = frame
	a.answer(int(from))
}
