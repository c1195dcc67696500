package guagua

import (
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/msgpack"
)

// A State is what a plugin keeps between iterations, besides its loaded data.
// A nil State says nothing, so a job that loses the plugin starts again.
type State interface {
	Save() ([]byte, error)
	// Restore may be given another instance's state. It must not keep the bytes.
	Restore(saved []byte) error
}

// Stateless is the State of a plugin that keeps nothing on which results depend.
var Stateless State = stateless{}

type stateless struct{}

func (stateless) Save() ([]byte, error) { return nil, nil }
func (stateless) Restore([]byte) error  { return nil }

// Saved returns the State of a plugin that keeps everything in *state. Only
// exported fields are saved, and restoring clears the others.
func Saved[T any](state *T) State { return saved{state} }

type saved struct{ pointer any }

func (s saved) Save() ([]byte, error)     { return Marshal(s.pointer) }
func (s saved) Restore(data []byte) error { return msgpack.Decode(data, s.pointer) }

// installState returns the host's number for what the plugin keeps.
func installState(state State) int32 {
	const unsaid, nothing, saves = 0, 1, 2
	switch state.(type) {
	case nil:
		return unsaid
	case stateless:
		return nothing
	}
	handlers[hookSave] = func(int) (int, error) {
		data, err := state.Save()
		write(host.Out, data)
		return 0, err
	}
	handlers[hookRestore] = func(int) (int, error) { return 0, state.Restore(read(host.In)) }
	return saves
}
