package task

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/control"
)

const rowBatch = 256 << 10

// emit is refused before Finish, because a task that restarts in the middle of
// the job would not write those rows again.
func (t *task) emit(line []byte) error {
	if t.loop.Phase() != core.Finishing {
		return errors.New("rows can be emitted only in finish, after the last iteration")
	}
	if t.rows = append(append(t.rows, line...), '\n'); len(t.rows) >= rowBatch {
		t.flushRows()
	}
	return nil
}

func (t *task) flushRows() {
	if len(t.rows) > 0 {
		<-t.conn.Send(control.Report{Rows: t.rows})
		t.rows = t.rows[:0]
	}
}

// metrics holds the figures that have not been reported yet.
type metrics struct {
	mu     sync.Mutex
	latest map[string]float64
}

func (m *metrics) set(name string, value float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.latest == nil {
		m.latest = map[string]float64{}
	}
	m.latest[name] = value
}

func (t *task) flushMetrics() {
	t.metrics.mu.Lock()
	defer t.metrics.mu.Unlock()
	if t.metrics.latest != nil {
		t.conn.Send(control.Report{Metrics: t.metrics.latest})
		t.metrics.latest = nil
	}
}

// laps times iterations. To stay small it keeps every second one once it is
// full, then every fourth, and so on.
type laps struct {
	last  time.Time
	count int
	skip  int // log2 of the stride
	times []time.Duration
}

const maxLaps = 4096

func (l *laps) start() { l.last = time.Now() }

func (l *laps) lap() {
	now := time.Now()
	if l.count%(1<<l.skip) == 0 {
		l.times = append(l.times, now.Sub(l.last))
	}
	l.last = now
	l.count++
	if len(l.times) == maxLaps {
		for i := range maxLaps / 2 {
			l.times[i] = l.times[2*i]
		}
		l.times = l.times[:maxLaps/2]
		l.skip++
	}
}

func (l *laps) median() time.Duration {
	if len(l.times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(l.times))[len(l.times)/2]
}
