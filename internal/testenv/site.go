package testenv

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// A site is the folder and the processes of a server that all of a package's
// tests share. Both go when the test binary ends, however it ends.
type site struct {
	dir string
	env []string
}

// shared starts a server for the first test that asks for it.
type shared[T any] struct {
	once   sync.Once
	server T
	err    error
}

func (s *shared[T]) get(t testing.TB, tool string, start func(*site) (T, error)) T {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a real server")
	}
	Tool(t, tool)
	s.once.Do(func() {
		var home *site
		if home, s.err = newSite(); s.err == nil {
			s.server, s.err = start(home)
		}
	})
	if s.err != nil {
		t.Fatal(s.err)
	}
	return s.server
}

func newSite() (*site, error) {
	dir, err := os.MkdirTemp("", "guagua-server-")
	if err != nil {
		return nil, err
	}
	return &site{dir: dir}, removeAtEnd(dir)
}

// removeAtEnd removes paths once the test binary and its daemons have gone.
func removeAtEnd(paths ...string) error {
	_, err := tether(exec.Command("sh", append([]string{"-c", `trap "" INT; read -r _; sleep 1; rm -rf "$@"`, "sh"}, paths...)...))
	return err
}

// tethers keeps the collector from closing the pipes.
var tethers sync.Map

// tether starts a command whose input stays open until stop, or our own end.
func tether(cmd *exec.Cmd) (stop func(), err error) {
	var input io.Closer
	if input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	tethers.Store(input, nil)
	return func() {
		_ = input.Close()
		_ = cmd.Wait()
	}, cmd.Start()
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

// run runs a command to its end.
func (s *site) run(args ...string) error {
	if out, err := s.command(args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%q: %w\n%s", args, err, out)
	}
	return nil
}

// start starts a daemon, which kill ends.
func (s *site) start(name string, args ...string) (kill func(), err error) {
	const untilInputEnds = `exec 3<&0 >"$0.log" 2>&1; (read -r _ <&3; kill -9 $$) & exec "$@"`
	return tether(s.command(append([]string{"sh", "-c", untilInputEnds, name}, args...)...))
}

// await waits until a daemon is ready, or else returns its log.
func (s *site) await(name string, ready func() bool) error {
	for deadline := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(s.path(name + ".log"))
			return fmt.Errorf("%s did not start:\n%s", name, log)
		}
	}
	return nil
}

// freePorts returns different ports of the loopback address.
func freePorts(n int) ([]int, error) {
	ports := make([]int, n)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }
