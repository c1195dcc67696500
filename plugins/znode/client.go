// Package znode is a ZooKeeper client for those who share a secret. Its znodes
// are closed to others, and its requests ride out lost connections and expired
// sessions.
//
// A request that is tried again may have taken effect already, so callers use
// fixed names and versions, and allow for finding their work done.
package znode

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-zookeeper/zk"
	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/secret"
)

const (
	user = "guagua"
	// briefly bounds the waits that should not take a session timeout: for one
	// server to answer, and for tidying up.
	briefly = 5 * time.Second
)

// A Client is safe for concurrent use.
type Client struct {
	conn     *zk.Conn
	ensemble *ensemble
	values   plugins.Settings
	log      hclog.Logger
	password string
	acl      []zk.ACL
	cipher   cipher.AEAD

	mu      sync.Mutex
	dropped chan struct{} // closed and replaced whenever the connection is lost
}

// Dial connects, and fails as soon as every server has failed once.
func Dial(ctx context.Context, values plugins.Settings, jobSecret []byte, log hclog.Logger) (*Client, error) {
	return dial(ctx, values, jobSecret, log, try[none])
}

// Redial is Dial for servers that are known to have worked. It is as patient
// as any request.
func Redial(ctx context.Context, values plugins.Settings, jobSecret []byte, log hclog.Logger) (*Client, error) {
	return dial(ctx, values, jobSecret, log, retry[none])
}

type none struct{}

func dial(ctx context.Context, values plugins.Settings, jobSecret []byte, log hclog.Logger,
	send func(context.Context, *Client, func() (none, error)) (none, error),
) (*Client, error) {
	addresses, err := Addresses(values)
	if err != nil {
		return nil, err
	}
	c, err := newClient(values, jobSecret, log)
	if err != nil {
		return nil, err
	}
	timeout := sessionTimeout.Get(values)
	c.ensemble = &ensemble{patience: min(briefly, timeout/time.Duration(len(addresses))), faults: map[string]error{}}
	c.conn, _, err = zk.Connect(addresses, timeout, zk.WithHostProvider(c.ensemble), zk.WithDialer(c.ensemble.dial),
		zk.WithEventCallback(c.onEvent), zk.WithLogger(log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Debug})))
	if err != nil {
		return nil, err
	}
	_, err = send(ctx, c, func() (none, error) { return none{}, c.conn.AddAuth("digest", []byte(user+":"+c.password)) })
	if err != nil {
		go c.Close() // which waits for a server
		return nil, err
	}
	return c, nil
}

// newClient derives two keys, because the password crosses the network as it is.
func newClient(values plugins.Settings, jobSecret []byte, log hclog.Logger) (*Client, error) {
	password, key := secret.Derive(jobSecret, "zookeeper password"), secret.Derive(jobSecret, "zookeeper data")
	c := &Client{values: values, log: log, password: hex.EncodeToString(password[:]), dropped: make(chan struct{})}
	c.acl = zk.DigestACL(zk.PermAll, user, c.password)
	block, err := aes.NewCipher(key[:])
	if err == nil {
		c.cipher, err = cipher.NewGCMWithRandomNonce(block)
	}
	return c, err
}

// Close ends the session, and with it the client's ephemeral znodes.
func (c *Client) Close() { c.conn.Close() }

// SessionLeft returns how long the session can last without another word from
// a server. A client that is cut off is never told that its session has ended.
func (c *Client) SessionLeft() time.Duration { return c.ensemble.sessionLeft() }

func (c *Client) onEvent(event zk.Event) {
	switch {
	case event.Type != zk.EventSession:
	case event.State == zk.StateExpired:
		c.ensemble.Connected() // a server has answered, so the library need not pause
	case event.State == zk.StateDisconnected:
		c.mu.Lock()
		defer c.mu.Unlock()
		close(c.dropped)
		c.dropped = make(chan struct{})
	}
}

// A Watch tells, once, that what was read may have changed.
type Watch struct {
	// Changed also fires when the client learns that its session has expired.
	Changed <-chan zk.Event
	dropped <-chan struct{}
}

func (c *Client) newWatch() Watch {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Watch{dropped: c.dropped}
}

// Wait returns when it is time to read again. That includes the loss of the
// connection, so that servers which never return are found out. At a deadline
// that is not zero, the error is os.ErrDeadlineExceeded.
func (w Watch) Wait(ctx context.Context, deadline time.Time) error {
	var late <-chan time.Time
	if !deadline.IsZero() && len(w.Changed) == 0 {
		late = time.After(time.Until(deadline))
	}
	select {
	case <-w.Changed:
	case <-w.dropped:
	case <-late:
		return os.ErrDeadlineExceeded
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

var errUnreachable = errors.New("cannot reach ZooKeeper")

// retry repeats a request until it is answered, or until both the attempts and
// the session timeout are spent. The time runs from the first failure, so a
// process that has been frozen is not out of it on waking.
func retry[T any](ctx context.Context, c *Client, request func() (T, error)) (T, error) {
	var since time.Time
	for attempt := 1; ; attempt++ {
		answer, err := try(ctx, c, request)
		if !errors.Is(err, errUnreachable) {
			return answer, err
		}
		if attempt == 1 {
			since = time.Now()
			c.log.Debug("trying again", "error", err)
		}
		if attempt >= maxAttempts.Get(c.values) && time.Since(since) >= sessionTimeout.Get(c.values) {
			return answer, fmt.Errorf("%w, after %d attempts in %v: see %s and %s",
				err, attempt, time.Since(since).Round(time.Second), maxAttempts.Key, sessionTimeout.Key)
		}
		select {
		case <-time.After(retryWait.Get(c.values)):
		case <-ctx.Done():
			return answer, context.Cause(ctx)
		}
	}
}

// try makes a request once. The library cannot cancel it, so when ctx ends it
// is left behind.
func try[T any](ctx context.Context, c *Client, request func() (T, error)) (zero T, err error) {
	var answer T
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = request()
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
	lost := []error{zk.ErrConnectionClosed, zk.ErrNoServer, zk.ErrSessionExpired, zk.ErrSessionMoved, zk.ErrClosing}
	if _, broken := errors.AsType[net.Error](err); broken || slices.Contains(lost, err) {
		return zero, fmt.Errorf("%w at %s", errUnreachable, c.ensemble.failures())
	}
	return answer, err
}
