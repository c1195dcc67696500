package plugintest

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// Coordinator checks that a coordinator's links keep the contract of
// plugins.Links.
func Coordinator(t *testing.T, p plugins.Plugin, settings plugins.Settings) {
	const workers = 3
	job := rand.Text()
	inboxes := make([]chan letter, workers+1)
	links := make([]plugins.Links, workers+1)
	for id := range inboxes {
		inboxes[id] = make(chan letter, 100)
	}
	for id := range links {
		task := core.Task{Job: job, ID: core.TaskID(id), Attempt: 1, Workers: workers, Iterations: 1}
		var err error
		if links[id], err = p.Coordinator(Env(t, task, settings), post{task.ID, inboxes}); err != nil {
			t.Fatal(err)
		}
	}

	t.Run("carries frames whole, and in order", func(t *testing.T) {
		for w := core.TaskID(1); w <= workers; w++ {
			carry(t, links, w, core.Master)
			carry(t, links, core.Master, w)
		}
	})
	t.Run("gives up at the deadline", func(t *testing.T) {
		if _, frame, err := links[core.Master].Receive(time.Now().Add(5 * time.Millisecond)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("got %d bytes and error %v", len(frame), err)
		}
	})
}

func carry(t *testing.T, links []plugins.Links, from, to core.TaskID) {
	var sent [][]byte
	for _, size := range []int{1, 33, 3 << 20, 2, 70_001} {
		frame := make([]byte, size)
		rand.Read(frame)
		sent = append(sent, bytes.Clone(frame))
		if err := links[from].Send(to, frame[:min(size, 32)], frame[min(size, 32):]); err != nil {
			t.Fatal(err)
		}
		clear(frame) // Send keeps nothing
	}
	for len(sent) > 0 {
		peer, frame, err := links[to].Receive(time.Now().Add(time.Minute))
		if err == nil && len(frame) == 0 && to != core.Master {
			continue // the notice of a new link
		}
		if err != nil || peer != from || !bytes.Equal(frame, sent[0]) {
			t.Fatalf("%v got %d bytes from %v and error %v, want the %d bytes from %v", to, len(frame), peer, err, len(sent[0]), from)
		}
		sent = sent[1:]
	}
}

type letter struct {
	from  core.TaskID
	frame []byte
}

// post stands for a launcher's links.
type post struct {
	self    core.TaskID
	inboxes []chan letter
}

func (p post) Send(to core.TaskID, head, body []byte) error {
	p.inboxes[to] <- letter{p.self, slices.Concat(head, body)}
	return nil
}

func (p post) Receive(deadline time.Time) (core.TaskID, []byte, error) {
	var late <-chan time.Time
	if !deadline.IsZero() {
		late = time.After(time.Until(deadline))
	}
	select {
	case l := <-p.inboxes[p.self]:
		return l.from, l.frame, nil
	case <-late:
		return 0, nil, os.ErrDeadlineExceeded
	}
}
