package socket

import (
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A wire reads and writes a socket through a waiter.
type wire struct {
	// Conn is nil. A Seal asks for one, but only reads and writes.
	net.Conn
	fd     int
	waiter *waiter
	// dry makes Read fail as at a deadline, which does no harm to its callers.
	dry   bool
	polls [2]unix.PollFd
}

func (w *wire) Read(p []byte) (int, error) {
	for !w.dry {
		n, err := unix.Read(w.fd, p)
		if err == nil && n == 0 {
			return 0, io.EOF
		} else if err == nil {
			return n, nil
		}
		if err := w.retry(err, unix.POLLIN); err != nil {
			return 0, err
		}
	}
	return 0, os.ErrDeadlineExceeded
}

func (w *wire) Write(p []byte) (int, error) {
	if err := w.writeAll([][]byte{p}); err != nil {
		return 0, err
	}
	return len(p), nil
}

// writeAll writes parts, and uses them up.
func (w *wire) writeAll(parts [][]byte) error {
	for len(parts) > 0 {
		n, err := unix.Writev(w.fd, parts)
		if err != nil {
			if err := w.retry(err, unix.POLLOUT); err != nil {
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

// retry returns nil once a call that failed with err is worth repeating.
func (w *wire) retry(err error, event int16) error {
	if err != unix.EAGAIN && err != unix.EINTR {
		return err
	}
	w.polls[1] = unix.PollFd{Fd: int32(w.fd), Events: event}
	return w.waiter.wait(w.polls[:], time.Time{})
}
