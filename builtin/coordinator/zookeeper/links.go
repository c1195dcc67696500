package zookeeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/znode"
)

// links are one task's plugins.Links.
//
// The version of a task's inbox is its latest attempt. Every write checks it,
// so an earlier attempt can neither send nor take anything away.
type links struct {
	ctx    context.Context
	client *znode.Client
	task   core.Task
	tree   tree
	inbox  string

	sent    map[core.TaskID]int // chunks, by receiver
	streams map[core.TaskID]*stream
	unread  []stamp
	spent   []znode.Op   // the deletions of chunks that have been read
	watch   *znode.Watch // on the inbox as it was listed, unless that is known to be stale
}

func newLinks(env *plugins.Env, _ plugins.Links) (plugins.Links, error) {
	client, err := znode.Redial(env.Context, env.Settings, env.Secret, env.Log)
	if err != nil {
		return nil, err
	}
	env.Cleanup(client.Close)
	t := treeOf(env.Job, env.Epoch)
	l := &links{
		ctx: env.Context, client: client, task: env.Task, tree: t, inbox: t.inbox(env.ID),
		sent: map[core.TaskID]int{}, streams: map[core.TaskID]*stream{},
	}
	if err := l.claimInbox(); err != nil {
		return nil, l.explain(err)
	}
	if env.ID == core.Master && env.Attempt > 1 {
		for w := 1; w <= env.Workers && err == nil; w++ {
			err = l.Send(core.TaskID(w), nil, nil) // what the last master read is lost
		}
	}
	return l, err
}

func (l *links) claimInbox() error {
	for {
		node, err := l.client.Get(l.ctx, l.inbox)
		switch {
		case err != nil || int(node.Version) == l.task.Attempt:
			return err
		case int(node.Version) > l.task.Attempt:
			return znode.ErrVersion
		}
		if err := l.client.Commit(l.ctx, l.client.Set(l.inbox, nil, node.Version)); znode.Ignore(err, znode.ErrVersion) != nil {
			return err
		}
	}
}

// write commits ops if this is still the task's latest attempt.
func (l *links) write(ops ...znode.Op) error {
	return l.client.Commit(l.ctx, append([]znode.Op{znode.Check(l.inbox, int32(l.task.Attempt))}, ops...)...)
}

func (l *links) explain(err error) error {
	switch {
	case errors.Is(err, znode.ErrVersion):
		return fmt.Errorf("attempt %d of %v has been replaced", l.task.Attempt, l.task.ID)
	case errors.Is(err, znode.ErrMissing):
		return fmt.Errorf("the znode %s has gone: another command has taken the job over, or ZooKeeper has lost its data", l.tree)
	}
	return err
}

func (l *links) Send(to core.TaskID, head, body []byte) error {
	for flags := byte(startsFrame); flags&endsFrame == 0; flags &^= startsFrame {
		const room = znode.MaxData - 1
		h := min(len(head), room)
		b := min(len(body), room-h)
		if h == len(head) && b == len(body) {
			flags |= endsFrame
		}
		l.sent[to]++
		path := l.tree.inbox(to) + "/" + stamp{l.task.ID, l.task.Attempt, l.sent[to]}.String()
		err := l.write(l.client.Create(path, slices.Concat(head[:h], body[:b], []byte{flags})))
		if znode.Ignore(err, znode.ErrExists) != nil {
			return l.explain(err)
		}
		head, body = head[h:], body[b:]
	}
	return nil
}

func (l *links) Receive(deadline time.Time) (core.TaskID, []byte, error) {
	for {
		if len(l.unread) == 0 {
			if err := l.refill(deadline); err != nil {
				return 0, nil, l.explain(err)
			}
			continue
		}
		at := l.unread[0]
		l.unread = l.unread[1:]
		if frame, ok, err := l.read(at); ok || err != nil {
			return at.from, frame, l.explain(err)
		}
	}
}

// read takes one chunk, and returns the frame that it ends.
func (l *links) read(at stamp) (frame []byte, ok bool, err error) {
	if l.streams[at.from] == nil {
		l.streams[at.from] = new(stream)
	}
	s, path := l.streams[at.from], l.inbox+"/"+at.String()
	l.spent = append(l.spent, znode.Delete(path))
	if at.compare(s.last) <= 0 {
		return nil, false, nil // its sender was not told that it had arrived
	}
	node, err := l.client.Get(l.ctx, path)
	if err != nil {
		return nil, false, err
	}
	if frame, ok = s.add(at, node.Data); ok {
		return frame, true, nil // its deletion can wait until there is nothing to read
	}
	return nil, false, l.deleteSpent()
}

// deleteSpent may leave some chunks behind, which are then read as repeats.
func (l *links) deleteSpent() error {
	if len(l.spent) == 0 {
		return nil
	}
	err := l.write(l.spent...)
	l.spent, l.watch = nil, nil
	return znode.Ignore(err, znode.ErrMissing)
}

// refill lists the inbox, once it may have changed.
func (l *links) refill(deadline time.Time) error {
	if err := l.deleteSpent(); err != nil {
		return err
	}
	if l.watch != nil {
		if err := l.watch.Wait(l.ctx, deadline); err != nil {
			return err
		}
	}
	names, watch, err := l.client.ChildrenWatched(l.ctx, l.inbox)
	if err != nil {
		return err
	}
	l.watch = &watch
	for _, name := range names {
		at, err := parseStamp(name)
		if err != nil {
			return err
		}
		l.unread = append(l.unread, at)
	}
	slices.SortFunc(l.unread, stamp.compare)
	return nil
}
