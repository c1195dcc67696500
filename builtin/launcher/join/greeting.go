package join

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"runtime/debug"
	"time"

	"github.com/guagua-go/guagua/builtin/launcher/internal/secure"
)

// Every connection to the job's port begins with a TLS handshake, a hello and
// a welcome. Those two are JSON, which any version can read.

// protocol changes with any message that hosts or tasks exchange.
const protocol = "1"

// version must be the same on all hosts, because tasks bring their own plugins.
func version() string {
	build := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		build = info.Main.Version
	}
	return build + ", protocol " + protocol
}

// A hello comes from an agent, or from a worker that wants a link to the master.
type hello struct {
	Version string
	// Host is an agent's name, and Epoch the highest that it has seen.
	Host  string
	Epoch int
	// Run and Serial identify a worker.
	Run    string
	Serial int
}

// A welcome answers a hello.
type welcome struct {
	Refusal refusal
	// Run is different for every supervisor.
	Run              string
	Epoch, Workers   int
	Silence, Timeout time.Duration
}

// A refusal is why a supervisor turned away a peer that has its secret.
type refusal string

func (r refusal) Error() string { return string(r) }

func portKeys(secret []byte) secure.Keys { return secure.NewKeys(secret, "join port") }

// greet connects to a supervisor.
func greet(ctx context.Context, address string, keys secure.Keys, h hello) (*tls.Conn, welcome, error) {
	ctx, cancel := context.WithTimeout(ctx, secure.HandshakeLimit)
	defer cancel()
	raw, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, welcome{}, err
	}
	keep := context.AfterFunc(ctx, func() { _ = raw.Close() })
	conn := keys.Client(raw)
	w, err := ask(conn, h)
	if !keep() {
		err = errors.New("it does not answer")
	}
	if err != nil {
		_ = raw.Close()
		return nil, w, err
	}
	return conn, w, nil
}

func ask(conn *tls.Conn, h hello) (w welcome, err error) {
	if err := writeGreeting(conn, h); err != nil {
		return w, err
	}
	if err := readGreeting(conn, &w); err != nil {
		return w, err
	}
	if w.Refusal != "" {
		return w, w.Refusal
	}
	return w, nil
}

func writeGreeting(w io.Writer, greeting any) error {
	text, err := json.Marshal(greeting)
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(text))), text...))
	return err
}

// readGreeting reads no byte beyond the greeting.
func readGreeting(r io.Reader, greeting any) error {
	var length uint16
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return err
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return err
	}
	return json.Unmarshal(text, greeting)
}

// A backoff paces the tries at reaching a supervisor.
type backoff struct{ last time.Duration }

// wait pauses, and reports whether ctx allows another try.
func (b *backoff) wait(ctx context.Context) bool {
	b.last = min(max(2*b.last, 10*time.Millisecond), 500*time.Millisecond)
	select {
	case <-time.After(b.last):
		return true
	case <-ctx.Done():
		return false
	}
}
