package socket

import (
	"bufio"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/guagua-go/guagua/plugins"
)

// A conn carries frames, each behind its length. Any error but errInterrupted
// means that the peer has gone.
type conn struct {
	wire   wire
	in     *bufio.Reader
	out    *bufio.Writer // nil unless the conn is sealed
	length [4]byte
	parts  [3][]byte
}

func newConn(fd int, w *waiter) (*conn, error) {
	c := &conn{wire: wire{fd: fd, waiter: w}}
	c.in = bufio.NewReader(&c.wire)
	return c, unix.SetNonblock(fd, true)
}

// seal sends all frames through sealed, which lies on c.wire.
func (c *conn) seal(sealed *tls.Conn) error {
	c.in.Reset(sealed)
	c.out = bufio.NewWriter(sealed)
	return sealed.Handshake()
}

func (c *conn) send(head, body []byte) error {
	binary.LittleEndian.PutUint32(c.length[:], uint32(len(head)+len(body)))
	c.parts = [3][]byte{c.length[:], head, body}
	if c.out == nil {
		return c.wire.writeAll(c.parts[:])
	}
	for _, part := range c.parts {
		_, _ = c.out.Write(part) // Flush repeats the error
	}
	return c.out.Flush()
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

// pending reports whether part of a frame has left the socket already, so that
// poll would not show it.
func (c *conn) pending() bool {
	c.wire.dry = true
	_, err := c.in.Peek(1)
	c.wire.dry = false
	return err == nil
}
