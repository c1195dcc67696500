package test_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/guagua-go/guagua/internal/testenv"
)

// call connects to the cluster's own port, and says something.
func (c *cluster) call(words []byte) net.Conn {
	c.t.Helper()
	conn, err := net.Dial("tcp", c.address)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { _ = conn.Close() })
	_, _ = conn.Write(words) // the port may hang up first
	return conn
}

func wantHangUp(t *testing.T, stranger string, conn net.Conn) {
	t.Helper()
	const alert = 7 // bytes
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	if answer, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) || len(answer) > alert {
		t.Errorf("%s got %q, %v", stranger, answer, err)
	}
}

func TestStrangersChangeNothing(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	job := c.run(2, slices.Concat(statelessMixer, held)...)
	job.await("guagua join")
	var silent []net.Conn
	for range 700 { // more than the port lets wait at once
		silent = append(silent, c.call(nil))
	}
	a, b := c.join(), c.join()
	release := job.hold()

	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	wantHangUp(t, "random bytes", c.call(noise))
	wantHangUp(t, "HTTP", c.call([]byte("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")))
	wantHangUp(t, "the first to say nothing", silent[0])
	other := *c
	other.secretFile = testenv.File(t, "other", "the secret of another job")
	other.join().wantExit(1, "it has another secret", "GUAGUA_SECRET_FILE")

	c.call([]byte{22, 3, 1, 2, 0, 1}) // the start of a handshake, left open
	release()
	wantAsLocal(t, job.succeeds(a, b), 0, statelessMixer...)
}
