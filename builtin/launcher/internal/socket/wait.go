package socket

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Waking a sleeping core costs more than a whole short iteration. So a task
// whose last wait was short polls for a while before it sleeps, and offers its
// core to others between polls.
const spinLimit = 150 * time.Microsecond

var errInterrupted = errors.New("the links were interrupted")

// A waiter waits on sockets outside Go's poller, whose hand-over between
// threads would cost as much as the wake-up itself.
type waiter struct {
	alarm, bell *os.File // closing bell makes alarm readable
	alarmFD     int32
	patient     bool // the last wait was long
	// ctx ends with the alarm, for waits that are not on sockets.
	ctx    context.Context
	cancel context.CancelCauseFunc
}

func newWaiter() (*waiter, error) {
	alarm, bell, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	return &waiter{alarm: alarm, bell: bell, alarmFD: int32(alarm.Fd()), ctx: ctx, cancel: cancel}, nil
}

func (w *waiter) interrupt() {
	_ = w.bell.Close()
	w.cancel(errInterrupted)
}

func (w *waiter) close() {
	w.interrupt()
	_ = w.alarm.Close()
}

// wait returns when one of fds[1:] is ready. It uses fds[0] itself.
func (w *waiter) wait(fds []unix.PollFd, deadline time.Time) error {
	fds[0] = unix.PollFd{Fd: w.alarmFD, Events: unix.POLLIN}
	began := time.Now()
	for now := began; ; now = time.Now() {
		spinning := !w.patient && now.Sub(began) < spinLimit
		n, err := unix.Poll(fds, timeout(now, deadline, spinning))
		switch {
		case err == unix.EINTR:
		case err != nil:
			return os.NewSyscallError("poll", err)
		case fds[0].Revents != 0:
			return errInterrupted
		case n > 0:
			w.patient = time.Since(began) > 2*spinLimit
			return nil
		case !deadline.IsZero() && !now.Before(deadline):
			return os.ErrDeadlineExceeded
		case spinning:
			yield()
		}
	}
}

// timeout returns poll's, in milliseconds rounded up.
func timeout(now, deadline time.Time, spinning bool) int {
	switch {
	case spinning:
		return 0
	case deadline.IsZero():
		return -1
	}
	return int((min(max(deadline.Sub(now), 0), time.Hour) + time.Millisecond - 1) / time.Millisecond)
}
