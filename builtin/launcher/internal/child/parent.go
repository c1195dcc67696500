// Package child runs a task as a child process of the same binary, so that a
// task which hangs can be killed.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/guagua-go/guagua/builtin/launcher/internal/socket"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// A Parent starts tasks of one job. One goroutine uses it at a time.
type Parent struct {
	variable, executable string
	workers              int
	log                  io.Writer
	pages                []*plugins.Page
}

// NewParent returns a parent whose children are marked with the environment
// variable that Serve was given.
func NewParent(variable string, workers int, log io.Writer) (*Parent, error) {
	if !Available() {
		return nil, errors.New("the launcher starts this program again for each task: call guagua.ServeTask first in main, " +
			"or set guagua.launcher to inprocess if every plugin can be trusted to return")
	}
	executable, err := os.Executable()
	return &Parent{variable: variable, executable: executable, workers: workers, log: log}, err
}

// A Task is what to start.
type Task struct {
	ID core.TaskID
	// Sharers is how many tasks share this machine's cores.
	Sharers int
	// Door, which may be nil, is what the child gets from Door.
	Door *os.File
	// Brief, which may be nil, is the child's standard input. Unlike arguments
	// and the environment, it can hold a secret.
	Brief io.Reader
}

// Start starts a task. Its page is valid until Close.
func (p *Parent) Start(task Task) (plugins.Process, error) {
	pageFile, page, err := newPage()
	if err != nil {
		return plugins.Process{}, err
	}
	defer pageFile.Close()
	p.pages = append(p.pages, page)
	ours, theirs, err := socket.Pair()
	if err != nil {
		return plugins.Process{}, err
	}
	defer theirs.Close()

	// The arguments are only for those who read a list of processes.
	cmd := exec.Command(p.executable, strings.Fields("task "+task.ID.String())...)
	cmd.Env = append(os.Environ(), p.variable+"="+fmt.Sprintf(markFormat, task.ID, p.workers, task.Sharers))
	cmd.ExtraFiles = []*os.File{theirs, pageFile, task.Door}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = task.Brief, p.log, p.log
	cmd.SysProcAttr = dieWithParent()
	cmd.WaitDelay = time.Second // a task's own children may hold its output open
	exited, err := start(cmd, func() { _ = ours.SetDeadline(time.Now().Add(time.Second)) })
	if err != nil {
		_ = ours.Close()
		return plugins.Process{}, err
	}
	return plugins.Process{
		Control: ours,
		Page:    page,
		CPU:     cpuClock(cmd.Process.Pid),
		Kill:    func() { _ = cmd.Process.Kill() },
		Wait:    func() error { defer ours.Close(); return <-exited },
	}, nil
}

// start runs cmd from a thread that outlives it, because the signal that ends
// an orphan is sent when the thread that started it ends.
func start(cmd *exec.Cmd, onExit func()) (exited <-chan error, err error) {
	events := make(chan error, 2)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if events <- err; err == nil {
			err = cmd.Wait()
			onExit()
			events <- err
		}
	}()
	return events, <-events
}

// Close frees the pages of the tasks that were started.
func (p *Parent) Close() {
	for _, page := range p.pages {
		unmapPage(page)
	}
}
