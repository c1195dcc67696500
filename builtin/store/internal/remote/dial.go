// Package remote holds what the stores on other machines have in common.
package remote

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"time"
)

const connectTimeout = 5 * time.Second

// A Dialer opens a connection.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Impatient returns a dialer whose connections fail once a read or a write has
// waited for as long as silence.
func Impatient(silence time.Duration) Dialer {
	dialer := &net.Dialer{Timeout: min(connectTimeout, silence)}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatientConn{conn, silence}, nil
	}
}

// An impatientConn counts progress either way, as the answer to an upload is
// awaited from its start.
type impatientConn struct {
	net.Conn
	silence time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Write(p)
}

// Named adds an operation and its URL to an error, if there is one.
func Named(op, url string, err error) error {
	if err == nil {
		return nil
	} else if errors.Is(err, io.EOF) {
		err = errors.New(err.Error()) // the end of a connection must not pass for that of a file
	}
	return &fs.PathError{Op: op, Path: url, Err: err}
}
