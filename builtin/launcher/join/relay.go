package join

import (
	"crypto/tls"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// An order goes from the supervisor to an agent. It has one field set.
type order struct {
	// Roll comes when it changes, and between times as a heartbeat.
	Roll    *roll
	Control *chunk
	Verdict *verdict
}

// A roll lists the tasks that a host should run. It kills any others.
type roll struct {
	Tasks []posting
	// Sharers is how many workers the host has when all of them run.
	Sharers int
}

// A posting is one attempt at a worker. No other in the run has its Serial.
type posting struct {
	Serial int
	Worker core.TaskID
}

// A chunk is part of a task's control stream.
type chunk struct {
	Serial int
	Data   []byte
}

// A verdict says that the job has ended, and why if it has not succeeded.
type verdict struct{ Failure string }

// A report goes from an agent to the supervisor. One that has only statuses,
// or nothing, is a heartbeat.
type report struct {
	Statuses []status
	Control  *chunk
	Log      []byte
	Exit     *exit
}

// A status is a copy of a task's page, and its processor time.
type status struct {
	Serial int
	Page   [len(plugins.Page{})]uint64
	CPU    time.Duration
}

// An exit says that a task has ended, with the cause if it died.
type exit struct {
	Serial int
	Cause  string
}

const (
	// pulse is how often an agent reports.
	pulse = 100 * time.Millisecond
	// maxChunk keeps heartbeats from queueing behind a large message.
	maxChunk = 64 << 10
)

// A relay is one end of the connection between a supervisor and an agent.
type relay[Out, In any] struct {
	conn    *tls.Conn
	silence time.Duration
	heard   atomic.Pointer[time.Time]
	decoder *gob.Decoder

	sending sync.Mutex
	encoder *gob.Encoder
}

func newRelay[Out, In any](conn *tls.Conn, silence time.Duration) *relay[Out, In] {
	r := &relay[Out, In]{conn: conn, silence: silence, encoder: gob.NewEncoder(conn)}
	r.decoder = gob.NewDecoder(r)
	r.heard.Store(new(time.Now()))
	return r
}

// send may wait until the relay is closed. A failure shows at receive.
func (r *relay[Out, In]) send(message Out) {
	r.sending.Lock()
	defer r.sending.Unlock()
	_ = r.encoder.Encode(&message)
}

// writer returns a writer that sends its bytes in the messages that wrap makes.
func (r *relay[Out, In]) writer(wrap func([]byte) Out) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		for part := range slices.Chunk(p, maxChunk) {
			r.send(wrap(part))
		}
		return len(p), nil
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// receive waits for a message. Any error means that the peer is lost.
func (r *relay[Out, In]) receive() (message In, err error) {
	switch err = r.decoder.Decode(&message); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fmt.Errorf("it has been silent for %v (%s)", r.silence, silence.Key)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it closed the connection")
	}
	return message, err
}

// Read feeds the decoder.
func (r *relay[Out, In]) Read(p []byte) (int, error) {
	_ = r.conn.SetReadDeadline(time.Now().Add(r.silence))
	n, err := r.conn.Read(p)
	r.heard.Store(new(time.Now()))
	return n, err
}

// quiet returns for how long the peer has said nothing.
func (r *relay[Out, In]) quiet() time.Duration { return time.Since(*r.heard.Load()) }

// close does not wait to say so to a peer that may be out of reach.
func (r *relay[Out, In]) close() { _ = r.conn.NetConn().Close() }
