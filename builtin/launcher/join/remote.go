package join

import (
	"io"
	"sync/atomic"
	"time"

	"github.com/guagua-go/guagua/plugins"
)

// staleAfter is how long a host may be quiet before its tasks' pages say
// nothing about them.
const staleAfter = 3 * pulse

// A remote is the supervisor's end of a task on another host.
type remote struct {
	posting
	page plugins.Page
	cpu  atomic.Int64

	// What is written to feed is read from the task's control stream.
	*io.PipeReader
	feed *io.PipeWriter

	host    atomic.Pointer[host] // set before started is closed
	started chan struct{}
	cause   error // set before ended is closed
	ended   chan struct{}
}

func newRemote(p posting) *remote {
	t := &remote{posting: p, started: make(chan struct{}), ended: make(chan struct{})}
	t.PipeReader, t.feed = io.Pipe()
	return t
}

func (t *remote) process(kill func()) plugins.Process {
	return plugins.Process{
		Control: t,
		Page:    &t.page,
		Placed:  t.placed,
		CPU:     func() time.Duration { return time.Duration(t.cpu.Load()) },
		Kill:    kill,
		Wait:    func() error { <-t.ended; return t.cause },
	}
}

func (t *remote) placed() bool {
	h := t.host.Load()
	return h != nil && h.relay.quiet() < staleAfter
}

// Write waits until a host has started the task, so that until then any host
// can still take it.
func (t *remote) Write(p []byte) (int, error) {
	select {
	case <-t.started:
	case <-t.ended:
		return 0, io.ErrClosedPipe
	}
	return t.host.Load().relay.writer(func(part []byte) order { return order{Control: &chunk{t.Serial, part}} }).Write(p)
}

// update takes a status. The first shows that h has started the task.
func (t *remote) update(h *host, s status) {
	for i, word := range s.Page {
		t.page[i].Store(word)
	}
	t.cpu.Store(int64(s.CPU))
	if t.host.CompareAndSwap(nil, h) {
		close(t.started)
	}
}

func (t *remote) finish(cause error) {
	t.cause = cause
	close(t.ended)
	_ = t.feed.Close()
}
