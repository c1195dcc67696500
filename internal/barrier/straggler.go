package barrier

import (
	"slices"
	"time"

	"github.com/guagua-go/guagua/core"
)

// farSlower is how many times its peers' median a straggler takes.
const farSlower = 3

// A Straggler is an attempt of a worker that is worth replacing.
type Straggler struct {
	Worker  core.TaskID
	Attempt int
}

// Stragglers judges the iterations that workers have reported since the last
// call. A stateless worker earns a strike for one that passed the threshold
// and was far slower than its peers' latest, and is named at the limit.
func (b *Barrier) Stragglers(threshold time.Duration, limit int) []Straggler {
	var named []Straggler
	for w := 1; w < len(b.seats); w++ {
		s := &b.seats[w]
		if s.judged == s.ticket || s.took < threshold || !s.flags.Has(Stateless) {
			continue
		}
		s.judged = s.ticket
		if usual, ok := b.medianWithout(w); ok && s.took > farSlower*usual {
			if s.strikes++; s.strikes == limit {
				named = append(named, Straggler{core.TaskID(w), s.ticket.Attempt()})
			}
		}
	}
	return named
}

func (b *Barrier) medianWithout(worker int) (time.Duration, bool) {
	var times []time.Duration
	for w := 1; w < len(b.seats); w++ {
		if w != worker && b.seats[w].took > 0 {
			times = append(times, b.seats[w].took)
		}
	}
	if len(times) == 0 {
		return 0, false
	}
	slices.Sort(times)
	return times[len(times)/2], true
}
