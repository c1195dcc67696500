package znode

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-zookeeper/zk"
)

// Root is the parent of every job's znodes. It holds no data, and is open to
// all so that jobs with different secrets can share it.
const Root = "/_guagua"

// MaxData is the most that a znode holds. It leaves room for the rest of a
// request within the servers' default limit of 1 MiB.
const MaxData = 960 << 10

// AnyVersion matches every version of a znode that exists.
const AnyVersion = -1

// Errors that a server answers with.
var (
	ErrMissing  = zk.ErrNoNode
	ErrExists   = zk.ErrNodeExists
	ErrVersion  = zk.ErrBadVersion
	ErrNotEmpty = zk.ErrNotEmpty
	ErrClosed   = zk.ErrNoAuth // the znode belongs to another secret
)

// Ignore returns err, unless it is one of those expected.
func Ignore(err error, expected ...error) error {
	if slices.ContainsFunc(expected, func(e error) bool { return errors.Is(err, e) }) {
		return nil
	}
	return err
}

// An Op is one step of a transaction.
type Op = any

// Check requires a znode to exist at a version.
func Check(path string, version int32) Op {
	return &zk.CheckVersionRequest{Path: path, Version: version}
}

// Delete removes a znode that has no children.
func Delete(path string) Op { return &zk.DeleteRequest{Path: path, Version: AnyVersion} }

// Create makes a znode.
func (c *Client) Create(path string, data []byte) Op {
	return &zk.CreateRequest{Path: path, Data: c.seal(path, data), Acl: c.acl}
}

// Ephemeral makes a znode that ends with the session.
func (c *Client) Ephemeral(path string, data []byte) Op {
	return &zk.CreateRequest{Path: path, Data: c.seal(path, data), Acl: c.acl, Flags: zk.FlagEphemeral}
}

// Set replaces the data of a znode that is at a version, and adds 1 to that.
func (c *Client) Set(path string, data []byte, version int32) Op {
	return &zk.SetDataRequest{Path: path, Data: c.seal(path, data), Version: version}
}

// seal encrypts data and binds it to its path.
func (c *Client) seal(path string, data []byte) []byte {
	return c.cipher.Seal(nil, nil, data, []byte(path))
}

// Commit does all of ops or none. The error is that of the first to fail.
func (c *Client) Commit(ctx context.Context, ops ...Op) error {
	_, err := retry(ctx, c, func() ([]zk.MultiResponse, error) { return c.conn.Multi(ops...) })
	return err
}

// MakeRoot creates Root, unless it exists.
func (c *Client) MakeRoot(ctx context.Context) error {
	if _, err := c.Children(ctx, Root); !errors.Is(err, ErrMissing) {
		return err
	}
	err := c.Commit(ctx, &zk.CreateRequest{Path: Root, Acl: zk.WorldACL(zk.PermRead | zk.PermCreate | zk.PermDelete)})
	if Ignore(err, ErrExists) != nil {
		return fmt.Errorf("creating the znode %s: %w", Root, err)
	}
	return nil
}

// A Node is a znode as it was read.
type Node struct {
	Data    []byte
	Version int32
	// Watch is set by GetWatched.
	Watch Watch
}

// Get reads a znode.
func (c *Client) Get(ctx context.Context, path string) (Node, error) {
	return retry(ctx, c, func() (Node, error) {
		sealed, stat, err := c.conn.Get(path)
		if err != nil {
			return Node{}, err
		}
		return c.open(path, sealed, stat, Watch{})
	})
}

// GetWatched reads a znode, and watches its data.
func (c *Client) GetWatched(ctx context.Context, path string) (Node, error) {
	return retry(ctx, c, func() (Node, error) {
		watch := c.newWatch()
		sealed, stat, changed, err := c.conn.GetW(path)
		if err != nil {
			return Node{}, err
		}
		watch.Changed = changed
		return c.open(path, sealed, stat, watch)
	})
}

func (c *Client) open(path string, sealed []byte, stat *zk.Stat, watch Watch) (Node, error) {
	data, err := c.cipher.Open(sealed[:0], nil, sealed, []byte(path))
	if err != nil {
		return Node{}, fmt.Errorf("the znode %s was not written with this job's secret: %w", path, err)
	}
	return Node{Data: data, Version: stat.Version, Watch: watch}, nil
}

// Children lists the names below a znode, in no order.
func (c *Client) Children(ctx context.Context, path string) ([]string, error) {
	return retry(ctx, c, func() ([]string, error) {
		names, _, err := c.conn.Children(path)
		return names, err
	})
}

// ChildrenWatched lists the names below a znode, and watches the list.
func (c *Client) ChildrenWatched(ctx context.Context, path string) ([]string, Watch, error) {
	type listing struct {
		names []string
		watch Watch
	}
	l, err := retry(ctx, c, func() (l listing, err error) {
		l.watch = c.newWatch()
		l.names, _, l.watch.Changed, err = c.conn.ChildrenW(path)
		return l, err
	})
	return l.names, l.watch, err
}

// RemoveAll removes a znode and all below it, even while others write there.
func (c *Client) RemoveAll(ctx context.Context, path string) error {
	for {
		names, err := c.Children(ctx, path)
		if err != nil {
			return Ignore(err, ErrMissing)
		}
		var ops []Op
		for _, name := range names {
			ops = append(ops, Delete(path+"/"+name))
		}
		err = c.Commit(ctx, append(ops, Delete(path))...)
		if err == nil || Ignore(err, ErrNotEmpty, ErrMissing) != nil {
			return err
		}
		for _, name := range names {
			if err := c.RemoveAll(ctx, path+"/"+name); err != nil {
				return err
			}
		}
	}
}

// Tidy runs remove as a job ends, unless the settings keep its znodes. It gets
// little time, and its failure is only logged.
func (c *Client) Tidy(path string, remove func(context.Context) error) {
	if !cleanUp.Get(c.values) {
		return
	}
	if err := c.Briefly(remove); err != nil {
		c.log.Warn("cannot remove the znode "+path, "error", err)
	}
}

// Briefly runs requests that are not worth a long wait for a server.
func (c *Client) Briefly(requests func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(context.Background(), briefly, errUnreachable)
	defer cancel()
	return requests(ctx)
}
