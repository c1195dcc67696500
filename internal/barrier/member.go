package barrier

import "time"

// A Member is a worker's side of the barrier.
type Member struct {
	ready Header // the latest, which awaits its Answer
}

// NewMember returns the side of a worker that has just started.
func NewMember(attempt int) *Member {
	return &Member{ready: Header{Kind: Ready, Ticket: Ticket(attempt) << 32}}
}

// Nowhere is the iteration of a worker that only asks where the job is.
const Nowhere = -1

// Ready announces that the worker has finished an iteration, or, with 0, that
// it has started.
func (m *Member) Ready(iteration int, flags Flags, took time.Duration) Header {
	m.ready.Iteration, m.ready.Flags, m.ready.Took = iteration, flags, took
	return m.Repeat()
}

// Repeat announces the same again, on a link that is new.
func (m *Member) Repeat() Header {
	m.ready.Ticket++
	return m.ready
}

// Data returns the header under which to send a result that was pulled.
func (m *Member) Data() Header {
	h := m.ready
	h.Kind = Data
	return h
}

// Wants reports whether a frame from the master is meant for the latest Ready.
func (m *Member) Wants(h Header) bool {
	return (h.Kind == Pull || h.Kind == Answer) && h.Ticket == m.ready.Ticket && h.Generation >= m.ready.Generation
}

// Follow takes an Answer that the member wants. It reports whether the worker
// can go straight on, or else must jump to the Answer's iteration.
func (m *Member) Follow(h Header) (inStep bool) {
	fresh := m.ready.Generation == 0
	inStep = h.Iteration == m.ready.Iteration && (fresh || h.Generation == m.ready.Generation)
	m.ready.Generation = h.Generation
	return inStep
}

// Generation returns the attempt of the master that the worker follows.
func (m *Member) Generation() int { return m.ready.Generation }
