// Package election chooses which of several commands supervises a job, keeps
// the others from writing, and tells hosts where the leader is.
//
// A name has one znode. Its data says which job holds the name and who leads
// it, and each command that takes part has an ephemeral child there. A command
// takes over by changing the data once the leader's child has gone, so the
// data's version fences the old leader. A name without children is free.
package election

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins/secret"
	"github.com/guagua-go/guagua/plugins/znode"
)

var (
	// ErrEnded says that the leader of Election.Epoch has ended the job.
	ErrEnded = errors.New("the job has ended")
	// ErrDeposed says that a command no longer leads.
	ErrDeposed = errors.New("this command has lost its lease")
	// ErrOtherSecret says that a name is in use with another secret.
	ErrOtherSecret = errors.New("a job with another secret has that name: use another name, or the job's own " + secret.Variable)

	errGone = errors.New("the job was finished or given up while this command was out of touch with ZooKeeper")
)

// A Charter is what a job's first command settles for all the others.
type Charter struct {
	Job string
	// Terms stands for all that the commands must agree on.
	Terms string
	// Epoch is that of the latest leader.
	Epoch int
}

type state struct {
	Charter
	Leader string
	Ended  bool
}

func (s state) encode() []byte {
	data, _ := json.Marshal(s) // it holds nothing that can fail
	return data
}

// An Election is one command's part in a job.
type Election struct {
	// Charter is the one in force, as it was last read.
	Charter
	client *znode.Client
	log    hclog.Logger
	path   string
	self   string
	// The last epochs in which this command led, and stood by.
	led, behind int
}

func pathOf(kind, name string) string { return znode.Root + "/" + kind + "=" + url.PathEscape(name) }

// Enter joins the job that holds a name, or else gives the name to the job
// that is proposed.
func Enter(ctx context.Context, client *znode.Client, name string, proposed Charter, log hclog.Logger) (*Election, error) {
	e := &Election{client: client, log: log, path: pathOf("election", name), self: rand.Text()}
	err := client.MakeRoot(ctx)
	for entered := false; err == nil && !entered; {
		entered, err = e.enter(ctx, proposed)
		err = znode.Ignore(err, znode.ErrMissing) // the name has just become free
	}
	if err != nil {
		return nil, about(name, err)
	}
	return e, nil
}

func about(name string, err error) error {
	if errors.Is(err, znode.ErrClosed) {
		return fmt.Errorf("%q: %w", name, ErrOtherSecret)
	}
	return err
}

// free removes a name's znode if nobody is left in it, whosever it was.
func free(ctx context.Context, client *znode.Client, path string) error {
	return znode.Ignore(client.Commit(ctx, znode.Delete(path)), znode.ErrMissing, znode.ErrNotEmpty)
}

func (e *Election) enter(ctx context.Context, proposed Charter) (entered bool, err error) {
	if err := free(ctx, e.client, e.path); err != nil {
		return false, err
	}
	first := state{Charter: proposed, Leader: e.self}
	err = e.client.Commit(ctx, e.client.Create(e.path, first.encode()), e.client.Ephemeral(e.seat(), nil))
	if znode.Ignore(err, znode.ErrExists) != nil {
		return false, err
	}
	s, _, err := e.read(ctx)
	if err != nil {
		return false, err
	} else if s.Ended {
		return false, e.awaitDeparture(ctx)
	}
	if err := e.sit(ctx); err != nil {
		return false, err
	}
	s, _, err = e.read(ctx) // only a seat keeps the name from passing to another job
	e.Charter = s.Charter
	return err == nil, err
}

// awaitDeparture waits for one of an ended job's commands to leave.
func (e *Election) awaitDeparture(ctx context.Context) error {
	seats, watch, err := e.client.ChildrenWatched(ctx, e.path)
	if err != nil || len(seats) == 0 {
		return err
	}
	e.log.Info("waiting for an earlier job to give up the name", "commands", len(seats))
	return watch.Wait(ctx, time.Time{})
}

func (e *Election) seat() string { return e.path + "/" + e.self }

func (e *Election) sit(ctx context.Context) error {
	return znode.Ignore(e.client.Commit(ctx, e.client.Ephemeral(e.seat(), nil)), znode.ErrExists)
}

func (e *Election) read(ctx context.Context) (s state, node znode.Node, err error) {
	if node, err = e.client.GetWatched(ctx, e.path); err == nil {
		err = json.Unmarshal(node.Data, &s)
	}
	return s, node, err
}

// Await stands by until this command leads, or until the error is ErrEnded.
func (e *Election) Await(ctx context.Context) (*Lease, error) {
	for {
		lease, err := e.campaign(ctx)
		if errors.Is(err, znode.ErrMissing) || errors.Is(err, znode.ErrClosed) {
			return nil, errGone
		} else if lease != nil || err != nil {
			return lease, err
		}
	}
}

// campaign takes one step towards leading. It reads the state before the
// seats, so that a takeover fails if anything has changed since.
func (e *Election) campaign(ctx context.Context) (*Lease, error) {
	s, node, err := e.read(ctx)
	if err != nil {
		return nil, err
	} else if s.Job != e.Job {
		return nil, errGone
	}
	if e.Charter = s.Charter; s.Ended {
		return nil, ErrEnded
	}
	seats, watch, err := e.client.ChildrenWatched(ctx, e.path)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(seats, e.self):
		return nil, e.sit(ctx)
	case s.Leader == e.self && s.Epoch > e.led:
		e.led = s.Epoch
		return &Lease{election: e, state: s, node: node}, nil
	case s.Leader == e.self || !slices.Contains(seats, s.Leader):
		s.Leader, s.Epoch = e.self, s.Epoch+1
		return nil, znode.Ignore(e.change(ctx, s, node.Version), ErrDeposed)
	}
	e.remarkStandby()
	return nil, watch.Wait(ctx, time.Time{})
}

func (e *Election) remarkStandby() {
	if e.behind != e.Epoch {
		e.behind = e.Epoch
		e.log.Info("standing by", "job", e.Job, "epoch", e.Epoch)
	}
}

// change replaces a version of the state. It needs the seat too, because the
// versions start again when a name passes to another job.
func (e *Election) change(ctx context.Context, s state, version int32) error {
	return fenced(e.client.Commit(ctx, znode.Check(e.seat(), znode.AnyVersion), e.client.Set(e.path, s.encode(), version)))
}

// fenced translates the error of a transaction that checks seat and version.
func fenced(err error) error {
	if errors.Is(err, znode.ErrVersion) || errors.Is(err, znode.ErrMissing) {
		return ErrDeposed
	}
	return err
}

// Alone reports whether no other command is known to be left.
func (e *Election) Alone() bool {
	var seats []string
	err := e.client.Briefly(func(ctx context.Context) (err error) {
		seats, err = e.client.Children(ctx, e.path)
		return znode.Ignore(err, znode.ErrMissing)
	})
	return err == nil && !slices.ContainsFunc(seats, func(seat string) bool { return seat != e.self })
}

// Leave gives up the seat, which hands over if this command leads. It reports
// whether this was the last to leave.
func (e *Election) Leave() (last bool) {
	err := e.client.Briefly(func(ctx context.Context) error { return e.client.Commit(ctx, znode.Delete(e.seat())) })
	if znode.Ignore(err, znode.ErrMissing) != nil || !e.Alone() {
		return false
	}
	e.client.Tidy(e.path, func(ctx context.Context) error { return free(ctx, e.client, e.path) })
	return true
}
