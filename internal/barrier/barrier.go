// Package barrier holds the rules by which a master and its workers meet in
// each iteration: who is present, and which frames are late, repeated or
// stale. It does no I/O and reads no clock.
package barrier

import (
	"slices"
	"time"

	"github.com/guagua-go/guagua/core"
)

// A Barrier is the master's side. Its first round gathers every worker,
// wherever it was, and carries no results. In each later round it gathers,
// Opens, hands over results in worker order, and Releases.
type Barrier struct {
	generation int
	iteration  int
	starting   bool
	open       bool
	present    int
	seats      []seat // by worker; seats[0] is unused
}

type seat struct {
	// Of the worker's latest Ready:
	ticket  Ticket
	flags   Flags
	took    time.Duration
	waiting bool // it is for this round, and is owed an Answer
	pulled  bool

	// Of this round:
	present bool
	held    bool // the result came inline
	halt    bool

	judged  Ticket // the last Ready that was judged for speed
	strikes int    // slow iterations of this attempt
}

// New returns the barrier of a master that starts after an iteration. It will
// refuse any attempt of worker w that is older than attempts[w].
func New(generation, iteration int, attempts []int) *Barrier {
	b := &Barrier{generation: generation, iteration: iteration, starting: true, seats: make([]seat, len(attempts))}
	for w, attempt := range attempts {
		b.seats[w].ticket = Ticket(attempt) << 32
	}
	return b
}

// A Verdict says what the master must do with a frame.
type Verdict int

// The verdicts on a frame.
const (
	Drop    Verdict = iota
	Hold            // keep its body: it is this round's result
	Deliver         // its body is the result that was pulled
	CatchUp         // send the worker the last master result, under Behind
)

// Accept judges a frame from a worker.
func (b *Barrier) Accept(w core.TaskID, h Header) Verdict {
	if w < 1 || int(w) >= len(b.seats) {
		return Drop
	}
	s := &b.seats[w]
	if h.Kind == Data && h.Ticket == s.ticket && s.pulled {
		return Deliver
	}
	if h.Kind != Ready || h.Ticket <= s.ticket || h.Generation > b.generation {
		return Drop
	}
	if h.Ticket.Attempt() != s.ticket.Attempt() {
		s.strikes = 0
	}
	s.ticket, s.flags, s.took, s.pulled = h.Ticket, h.Flags, h.Took, false
	s.waiting = b.starting || h.Generation == b.generation && h.Iteration == b.iteration
	if !s.waiting {
		return CatchUp
	}
	if !s.present && !b.open {
		s.present, s.halt = true, h.Flags.Has(Halt)
		b.present++
	}
	if s.present && !s.held && h.Flags.Has(Inline) {
		s.held = true
		return Hold
	}
	return Drop
}

// Behind returns the header under which worker w catches up.
func (b *Barrier) Behind(w core.TaskID, flags Flags) Header {
	return b.header(Answer, w, flags, b.iteration-1)
}

// Present returns how many workers have arrived for this round.
func (b *Barrier) Present() int { return b.present }

// Full reports whether every worker has arrived.
func (b *Barrier) Full() bool { return b.present == len(b.seats)-1 }

// Absent lists the workers that have not arrived.
func (b *Barrier) Absent() []core.TaskID {
	var absent []core.TaskID
	for w := 1; w < len(b.seats); w++ {
		if !b.seats[w].present {
			absent = append(absent, core.TaskID(w))
		}
	}
	return absent
}

// MayOpen reports whether the round could go on without those who are absent.
func (b *Barrier) MayOpen() bool {
	needed := func(s seat) bool { return !s.present && !s.flags.Has(Stateless) }
	return !b.starting && b.present > 0 && !slices.ContainsFunc(b.seats[1:], needed)
}

// Open fixes who is present, and reports whether they all voted to halt.
func (b *Barrier) Open() (unanimous bool) {
	b.open = true
	return !slices.ContainsFunc(b.seats, func(s seat) bool { return s.present && !s.halt })
}

// After returns the first present worker after w, or false if there is none.
func (b *Barrier) After(w core.TaskID) (core.TaskID, bool) {
	for w++; int(w) < len(b.seats); w++ {
		if b.seats[w].present {
			return w, true
		}
	}
	return 0, false
}

// Result reports whether w's result is held already, and its halt flag.
func (b *Barrier) Result(w core.TaskID) (held, halt bool) {
	return b.seats[w].held, b.seats[w].halt
}

// Pull returns the frame that asks w for its result, unless there is no need
// or nobody to ask. A worker that was lost can be asked once it is back.
func (b *Barrier) Pull(w core.TaskID) (Header, bool) {
	s := &b.seats[w]
	if s.held || s.pulled || !s.waiting {
		return Header{}, false
	}
	s.pulled = true
	return b.header(Pull, w, 0, b.iteration), true
}

// Release ends the round, and has send answer each worker that waits.
func (b *Barrier) Release(flags Flags, send func(core.TaskID, Header) error) error {
	for w := core.TaskID(1); int(w) < len(b.seats); w++ {
		s := &b.seats[w]
		if s.waiting {
			if err := send(w, b.header(Answer, w, flags, b.iteration)); err != nil {
				return err
			}
		}
		s.waiting, s.pulled, s.present, s.held = false, false, false, false
	}
	b.iteration++
	b.starting, b.open, b.present = false, false, 0
	return nil
}

func (b *Barrier) header(kind Kind, w core.TaskID, flags Flags, iteration int) Header {
	return Header{Kind: kind, Flags: flags, Generation: b.generation, Ticket: b.seats[w].ticket, Iteration: iteration}
}
