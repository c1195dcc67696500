package election

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins/znode"
)

// A Notice tells hosts where the supervisor of a named job is. It is ephemeral,
// so a job that is killed does not keep its name from a job with another secret.
type Notice struct {
	Client        *znode.Client
	Name, Address string
	// Fence is the leader's, if the job has standbys.
	Fence []znode.Op
	Log   hclog.Logger
}

func addressPaths(name string) (parent, path string) {
	parent = pathOf("address", name)
	return parent, parent + "/leader"
}

// Post puts the notice up, in place of any other, and keeps it there until it
// is withdrawn.
func (n Notice) Post(ctx context.Context) (withdraw func(), err error) {
	if err := n.Client.MakeRoot(ctx); err != nil {
		return nil, err
	}
	if err := n.takeDown(ctx); err != nil {
		return nil, about(n.Name, err)
	}
	if err := n.putUp(ctx); err != nil {
		return nil, about(n.Name, err)
	}
	ctx, stop := context.WithCancel(ctx)
	var keeping sync.WaitGroup
	keeping.Go(func() {
		if err := n.keepUp(ctx); ctx.Err() == nil {
			n.Log.Warn("hosts can no longer find the job by its name", "error", err)
		}
	})
	return func() {
		stop()
		keeping.Wait()
		parent, _ := addressPaths(n.Name)
		n.Client.Tidy(parent, func(ctx context.Context) error { return znode.Ignore(n.takeDown(ctx), znode.ErrVersion) })
	}, nil
}

func (n Notice) write(ctx context.Context, op znode.Op) error {
	return n.Client.Commit(ctx, append(slices.Clip(n.Fence), op)...)
}

func (n Notice) putUp(ctx context.Context) error {
	parent, path := addressPaths(n.Name)
	if err := n.write(ctx, n.Client.Create(parent, nil)); znode.Ignore(err, znode.ErrExists) != nil {
		return err
	}
	return znode.Ignore(n.write(ctx, n.Client.Ephemeral(path, []byte(n.Address))), znode.ErrExists)
}

func (n Notice) takeDown(ctx context.Context) error {
	parent, path := addressPaths(n.Name)
	// A server checks the parent's permissions before it looks for the child.
	if err := n.write(ctx, znode.Delete(path)); znode.Ignore(err, znode.ErrMissing, znode.ErrClosed) != nil {
		return err
	}
	return znode.Ignore(n.write(ctx, znode.Delete(parent)), znode.ErrMissing, znode.ErrNotEmpty)
}

// keepUp puts the notice back whenever it has gone with a session.
func (n Notice) keepUp(ctx context.Context) error {
	_, path := addressPaths(n.Name)
	for {
		node, err := n.Client.GetWatched(ctx, path)
		if errors.Is(err, znode.ErrMissing) {
			err = n.putUp(ctx)
		} else if err == nil {
			err = node.Watch.Wait(ctx, time.Time{})
		}
		if err != nil {
			return err
		}
	}
}

// Find returns the address in a job's notice.
func Find(ctx context.Context, client *znode.Client, name string) (string, error) {
	_, path := addressPaths(name)
	node, err := client.Get(ctx, path)
	if errors.Is(err, znode.ErrMissing) {
		return "", fmt.Errorf("ZooKeeper knows of no job named %q that runs --on join", name)
	}
	return string(node.Data), about(name, err)
}
