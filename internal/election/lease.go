package election

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/guagua-go/guagua/plugins/znode"
)

// A Lease is the right to supervise a job in one epoch.
type Lease struct {
	election *Election
	state    state
	node     znode.Node
}

// Hold returns a context that ends, with ErrDeposed, when the lease does. That
// may be noticed late, so whatever a leader writes must be fenced as well.
func (l *Lease) Hold(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		defer cancel(ErrDeposed)
		for client := l.election.client; client.SessionLeft() > 0; {
			select {
			case <-time.After(client.SessionLeft()):
			case <-l.node.Watch.Changed:
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// Fence returns the checks that fail a transaction once the lease has ended.
func (l *Lease) Fence() []znode.Op {
	return []znode.Op{znode.Check(l.election.seat(), znode.AnyVersion), znode.Check(l.election.path, l.node.Version)}
}

// Explain returns ErrDeposed in place of an error that came after the lease.
func (l *Lease) Explain(ctx context.Context, err error) error {
	if errors.Is(fenced(l.election.client.Commit(ctx, l.Fence()...)), ErrDeposed) {
		return ErrDeposed
	}
	return cmp.Or(context.Cause(ctx), err)
}

// End tells every command that the job has ended in this epoch. After
// ErrDeposed, Await tells whether it has.
func (l *Lease) End(ctx context.Context) error {
	l.state.Ended = true
	return l.election.change(ctx, l.state, l.node.Version)
}
