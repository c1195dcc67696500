package znode

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

// An ensemble chooses and dials servers for the library. Unlike the library's
// own, it resolves a name only when it dials it, so one bad name does no harm.
type ensemble struct {
	addresses []string
	// patience is how long a server has to accept, and again to greet.
	patience    time.Duration
	next, tried int

	mu      sync.Mutex
	faults  map[string]error // why each server last failed
	heard   time.Time        // when a server last sent anything
	granted time.Duration    // the session timeout that it agreed to
}

// Init, Len, Next and Connected implement zk.HostProvider.

func (e *ensemble) Init(addresses []string) error {
	e.addresses = addresses
	return nil
}

func (e *ensemble) Len() int { return len(e.addresses) }

func (e *ensemble) Next() (address string, allFailed bool) {
	if allFailed = e.tried == e.Len(); allFailed {
		e.tried = 0
	}
	e.tried++
	e.next = (e.next + 1) % e.Len()
	return e.addresses[e.next], allFailed
}

func (e *ensemble) Connected() { e.tried = 0 }

func (e *ensemble) dial(network, address string, _ time.Duration) (net.Conn, error) {
	conn, err := net.DialTimeout(network, address, e.patience)
	if err != nil {
		e.blame(address, err)
		return nil, err
	}
	return &serverConn{Conn: conn, ensemble: e, address: address}, nil
}

func (e *ensemble) blame(address string, err error) {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err // without the address
	} else if err == io.EOF {
		err = errors.New("it closed the connection")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.faults[address] = err
}

// failures names each server that has failed, and the cause.
func (e *ensemble) failures() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	var all []string
	for _, address := range slices.Sorted(maps.Keys(e.faults)) {
		all = append(all, address+" ("+e.faults[address].Error()+")")
	}
	return strings.Join(all, ", ")
}

// sessionLeft returns how long the session lasts if no server is heard again.
func (e *ensemble) sessionLeft() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.granted - time.Since(e.heard)
}

// A server's greeting starts with three 32-bit numbers: its length, the
// protocol's version, and the session timeout in milliseconds.
const (
	greetingStart = 12
	maxGreeting   = 256
)

// A serverConn notes what the library keeps to itself: when the server was
// last heard, and the session timeout that it granted.
type serverConn struct {
	net.Conn
	ensemble *ensemble
	address  string
	greeting []byte
}

func (c *serverConn) Read(p []byte) (n int, err error) {
	if len(c.greeting) < greetingStart {
		n, err = c.readGreeting(p)
	} else {
		n, err = c.Conn.Read(p)
	}
	if err != nil {
		c.ensemble.blame(c.address, err)
		return 0, err
	}
	c.ensemble.mu.Lock()
	defer c.ensemble.mu.Unlock()
	c.ensemble.heard = time.Now()
	return n, nil
}

func (c *serverConn) readGreeting(p []byte) (int, error) {
	// The library would wait for many session timeouts.
	_ = c.SetReadDeadline(time.Now().Add(c.ensemble.patience))
	n, err := c.Conn.Read(p)
	c.greeting = append(c.greeting, p[:n]...)
	if len(c.greeting) >= 4 && binary.BigEndian.Uint32(c.greeting) > maxGreeting {
		return 0, errors.New("it is not ZooKeeper")
	}
	if len(c.greeting) >= greetingStart {
		c.ensemble.mu.Lock()
		defer c.ensemble.mu.Unlock()
		c.ensemble.granted = time.Duration(binary.BigEndian.Uint32(c.greeting[8:])) * time.Millisecond
	}
	return n, err
}
