package supervisor

import (
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/checkpoint"
	"github.com/guagua-go/guagua/internal/control"
)

// stretch keeps the time spent on checkpoints to about one part in this many.
const stretch = 50

// A saver paces checkpoints, and collects the parts of one at a time.
type saver struct {
	interval time.Duration
	latest   *checkpoint.Checkpoint
	due      time.Duration                   // until the next request
	parts    map[core.TaskID]core.Checkpoint // nil unless one was requested
	storing  int
}

func newSaver(from *checkpoint.Checkpoint, interval time.Duration) saver {
	return saver{interval: interval, latest: from, due: interval}
}

// abandon drops the checkpoint being collected, and returns the last whole one.
func (s *saver) abandon() *checkpoint.Checkpoint {
	s.parts = nil
	return s.latest
}

func (m *machine) paceSaves(elapsed time.Duration) {
	if m.saver.storing > 0 {
		return
	}
	if m.saver.due -= elapsed; m.saver.due <= 0 {
		m.requestSave()
	}
}

// requestSave asks for a checkpoint, and reports whether one can be expected.
func (m *machine) requestSave() bool {
	master := m.tasks[core.Master]
	if !master.loaded || master.finished || !m.every(func(t task) bool { return t.known && t.recovery != core.FromStart }) {
		return false
	}
	if m.saver.parts == nil {
		m.saver.parts = map[core.TaskID]core.Checkpoint{}
		m.send(core.Master, control.Order{Save: true})
	}
	return true
}

func (m *machine) onSaved(id core.TaskID, saved control.Saved) {
	parts := m.saver.parts
	if parts == nil || saved.Generation != m.generation() {
		return
	}
	parts[id] = saved.Part
	master := parts[core.Master]
	whole := &checkpoint.Checkpoint{
		Iteration: master.Iteration, Result: master.Master.Data, Halt: master.Master.Halt, Description: m.description,
	}
	for id, t := range m.tasks {
		part, ok := parts[core.TaskID(id)]
		if needed := id == 0 || t.recovery != core.Alone; needed && (!ok || part.Iteration != master.Iteration) {
			return
		}
		whole.States = append(whole.States, part.States)
	}
	m.saver.latest, m.saver.parts = whole, nil
	m.saver.storing++
	m.store(whole)
	if m.interrupted {
		m.conclude(core.Interrupted, ErrInterrupted)
	}
}

// onStored is told how long a checkpoint took to write, or to fail.
func (m *machine) onStored(took time.Duration) {
	m.saver.storing--
	m.saver.due = max(m.saver.interval, stretch*took)
}
