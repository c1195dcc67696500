// Package local is the launcher that runs each task as a child process.
package local

import (
	"github.com/guagua-go/guagua/builtin/launcher/internal/child"
	"github.com/guagua-go/guagua/builtin/launcher/internal/socket"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// taskVariable marks a child.
const taskVariable = "GUAGUA_LOCAL_TASK"

// Plugin is the local launcher.
var Plugin = plugins.Plugin{
	Name:     "local",
	Summary:  "Runs each task as a supervised process on this machine.",
	Launcher: newLauncher,
}

// Available reports whether this program has called ServeChild, and so can be
// started again as a task.
func Available() bool { return child.Available() }

// ServeChild runs a task and exits, if the launcher started this process.
// Otherwise it returns at once.
func ServeChild(serve func(plugins.Seat)) { child.Serve(taskVariable, openLinks, serve) }

func openLinks(self core.TaskID, workers int) (*socket.Links, error) {
	door := child.Door()
	defer door.Close()
	return socket.Open(self, workers, door)
}

type launcher struct {
	workers int
	parent  *child.Parent
	door    *socket.Door
}

func newLauncher(job plugins.Launch) (plugins.Launcher, error) {
	parent, err := child.NewParent(taskVariable, job.Workers, job.Log)
	if err != nil {
		return nil, err
	}
	door, err := socket.NewDoor()
	return launcher{job.Workers, parent, door}, err
}

func (l launcher) Start(id core.TaskID) (plugins.Process, error) {
	return l.parent.Start(child.Task{ID: id, Sharers: l.workers, Door: l.door.Side(id)})
}

func (l launcher) Close() error {
	l.parent.Close()
	return l.door.Close()
}
