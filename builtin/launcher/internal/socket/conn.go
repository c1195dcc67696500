package socket

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/guagua-go/guagua/plugins"
)

// A conn carries frames, each behind its length. Any error but errInterrupted
// means that the peer has gone.
type conn struct {
	fd     int
	waiter *waiter
	in     *bufio.Reader
	length [4]byte
	parts  [3][]byte
	polls  [2]unix.PollFd
}

func newConn(fd int, w *waiter) (*conn, error) {
	c := &conn{fd: fd, waiter: w}
	c.in = bufio.NewReader(c)
	// The system grants what it will, and large frames gain by any of it.
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, 1<<20)
	return c, unix.SetNonblock(fd, true)
}

func (c *conn) send(head, body []byte) error {
	binary.LittleEndian.PutUint32(c.length[:], uint32(len(head)+len(body)))
	c.parts = [3][]byte{c.length[:], head, body}
	for parts := c.parts[:]; len(parts) > 0; {
		n, err := unix.Writev(c.fd, parts)
		if err != nil {
			if err := c.retry(err, unix.POLLOUT); err != nil {
				return err
			}
			continue
		}
		for len(parts) > 0 && n >= len(parts[0]) {
			n, parts = n-len(parts[0]), parts[1:]
		}
		if len(parts) > 0 {
			parts[0] = parts[0][n:]
		}
	}
	return nil
}

// receive reads one frame, into buf if it fits.
func (c *conn) receive(buf []byte) ([]byte, error) {
	if _, err := io.ReadFull(c.in, c.length[:]); err != nil {
		return buf, err
	}
	n := int(binary.LittleEndian.Uint32(c.length[:]))
	if n > plugins.MaxFrame {
		return buf, fmt.Errorf("a frame of %d bytes is over the limit", n)
	}
	buf = slices.Grow(buf[:0], n)[:n]
	_, err := io.ReadFull(c.in, buf)
	return buf, err
}

// Read feeds c.in.
func (c *conn) Read(p []byte) (int, error) {
	for {
		n, err := unix.Read(c.fd, p)
		if err == nil && n == 0 {
			return 0, io.EOF
		} else if err == nil {
			return n, nil
		}
		if err := c.retry(err, unix.POLLIN); err != nil {
			return 0, err
		}
	}
}

// retry returns nil once a call that failed with err is worth repeating.
func (c *conn) retry(err error, event int16) error {
	if err != unix.EAGAIN && err != unix.EINTR {
		return err
	}
	c.polls[1] = unix.PollFd{Fd: int32(c.fd), Events: event}
	return c.waiter.wait(c.polls[:], time.Time{})
}
