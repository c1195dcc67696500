// Package local is the launcher that runs each task as a child process of the
// same binary, so that a task which hangs can be killed.
package local

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/guagua-go/guagua/builtin/launcher/internal/socket"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// Plugin is the local launcher.
var Plugin = plugins.Plugin{
	Name:     "local",
	Summary:  "Runs each task as a supervised process on this machine.",
	Launcher: newLauncher,
}

type launcher struct {
	job        plugins.Launch
	executable string
	door       *socket.Door
	pages      []*plugins.Page
}

func newLauncher(job plugins.Launch) (plugins.Launcher, error) {
	if !Available() {
		return nil, errors.New("the local launcher starts this program again for each task: call guagua.ServeTask first in main, " +
			"or set guagua.launcher to inprocess if every plugin can be trusted to return")
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	door, err := socket.NewDoor()
	return &launcher{job: job, executable: executable, door: door}, err
}

func (l *launcher) Start(id core.TaskID) (plugins.Process, error) {
	pageFile, page, err := newPage()
	if err != nil {
		return plugins.Process{}, err
	}
	defer pageFile.Close()
	l.pages = append(l.pages, page)
	ours, theirs, err := socket.Pair()
	if err != nil {
		return plugins.Process{}, err
	}
	defer theirs.Close()

	// The arguments are only for those who read a list of processes.
	cmd := exec.Command(l.executable, strings.Fields("task "+id.String())...)
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d/%d", taskVariable, id, l.job.Workers))
	cmd.ExtraFiles = []*os.File{theirs, pageFile, l.door.Side(id)}
	cmd.Stdout, cmd.Stderr = l.job.Log, l.job.Log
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

func (l *launcher) Close() error {
	for _, page := range l.pages {
		unmapPage(page)
	}
	return l.door.Close()
}
