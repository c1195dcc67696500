package local

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/guagua-go/guagua/builtin/launcher/internal/socket"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// taskVariable marks a child, as "task/workers".
const taskVariable = "GUAGUA_LOCAL_TASK"

// The files that a child inherits.
const (
	controlFD = 3 + iota
	pageFD
	doorFD
)

var available atomic.Bool

// Available reports whether this program has called ServeChild, and so can be
// started again as a task.
func Available() bool { return available.Load() }

// ServeChild runs a task and exits, if the launcher started this process.
// Otherwise it returns at once.
func ServeChild(serve func(plugins.Seat)) {
	available.Store(true)
	place, isChild := os.LookupEnv(taskVariable)
	if !isChild {
		return
	}
	// Ctrl-C reaches every process on the terminal, but the supervisor decides
	// what follows from it.
	signal.Ignore(os.Interrupt)
	seat, err := takeSeat(place)
	if err != nil {
		fmt.Fprintf(os.Stderr, "guagua: %s is set, but this process is no task: %v\n", taskVariable, err)
		os.Exit(1)
	}
	serve(seat)
	os.Exit(0)
}

func takeSeat(place string) (plugins.Seat, error) {
	var id core.TaskID
	var workers int
	if _, err := fmt.Sscanf(place, "%d/%d", &id, &workers); err != nil {
		return plugins.Seat{}, err
	}
	_ = os.Unsetenv(taskVariable)
	pageFile, door := os.NewFile(pageFD, "page"), os.NewFile(doorFD, "door")
	defer pageFile.Close()
	defer door.Close()
	page, err := mapPage(pageFile)
	if err != nil {
		return plugins.Seat{}, err
	}
	links, err := socket.Open(id, workers, door)
	if err != nil {
		return plugins.Seat{}, err
	}
	unix.CloseOnExec(controlFD)
	return plugins.Seat{
		Control:   orphanGuard{os.NewFile(controlFD, "control")},
		Page:      page,
		Links:     links,
		Interrupt: links.Interrupt,
		Log:       os.Stderr,
		Threads:   max(1, runtime.GOMAXPROCS(0)/workers),
	}, nil
}

// An orphanGuard ends the process soon after its supervisor has gone, on
// systems that do not do so themselves.
type orphanGuard struct{ *os.File }

func (g orphanGuard) Read(p []byte) (int, error) {
	n, err := g.File.Read(p)
	if err != nil {
		time.AfterFunc(time.Second, func() { os.Exit(1) })
	}
	return n, err
}
