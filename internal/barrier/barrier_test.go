package barrier

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/guagua-go/guagua/core"
)

// The whole protocol, with restarts and a hostile network, is simulated in
// package supervisor. These tests cover what that leaves out.

// A round is a barrier in its first iteration, and its members by worker.
type round struct {
	*Barrier
	members []*Member
}

func newRound(t *testing.T, workers int, stateless func(w int) bool) round {
	r := round{New(1, 0, slices.Repeat([]int{1}, workers+1)), make([]*Member, workers+1)}
	for w := 1; w <= workers; w++ {
		if r.MayOpen() {
			t.Fatal("the first round may not open early")
		}
		r.members[w] = NewMember(1)
		r.Accept(core.TaskID(w), r.members[w].Ready(0, Stateless.When(stateless(w)), 0))
	}
	r.release()
	return r
}

func (r round) release() (answered []core.TaskID) {
	_ = r.Release(0, func(w core.TaskID, h Header) error {
		if r.members[w].Wants(h) && r.members[w].Follow(h) {
			answered = append(answered, w)
		}
		return nil
	})
	return answered
}

func TestAPartialBarrierFixesWhoIsPresent(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		workers, keeper := 1+random.IntN(12), random.IntN(30)
		r := newRound(t, workers, func(w int) bool { return w != keeper })

		var early, late, voters []core.TaskID
		for _, i := range random.Perm(workers) {
			if w := core.TaskID(i + 1); random.IntN(3) == 0 {
				late = append(late, w)
			} else {
				flags := Halt.When(random.IntN(8) > 0)
				if early = append(early, w); flags.Has(Halt) {
					voters = append(voters, w)
				}
				r.Accept(w, r.members[w].Ready(1, flags, 0))
			}
		}
		slices.Sort(early)
		slices.Sort(late)
		if want := len(early) > 0 && !slices.Contains(late, core.TaskID(keeper)); r.MayOpen() != want {
			t.Fatalf("seed %d: MayOpen is %v with %v absent, and worker %d keeping state", seed, !want, late, keeper)
		}
		if unanimous := r.Open(); unanimous != (len(voters) == len(early)) {
			t.Fatalf("seed %d: unanimous is %v with the votes of %v among %v", seed, unanimous, voters, early)
		}
		for _, w := range late {
			if r.Accept(w, r.members[w].Ready(1, Inline, 0)) != Drop {
				t.Fatalf("seed %d: the late result of %v was taken", seed, w)
			}
		}
		var streamed []core.TaskID
		for w, ok := r.After(0); ok; w, ok = r.After(w) {
			streamed = append(streamed, w)
		}
		if !slices.Equal(streamed, early) || !slices.Equal(r.Absent(), late) || len(r.release()) != workers {
			t.Fatalf("seed %d: streamed %v, want %v and an answer for all", seed, streamed, early)
		}
	}
}

func TestAWorkerLeftBehindCatchesUp(t *testing.T) {
	r := newRound(t, 2, func(int) bool { return true })
	for iteration := 1; iteration <= 3; iteration++ {
		r.Accept(1, r.members[1].Ready(iteration, Stateless, 0))
		r.Open()
		r.release()
	}
	verdict := r.Accept(2, r.members[2].Ready(1, Stateless, 0))
	answer := r.Behind(2, 0)
	if verdict != CatchUp || !r.members[2].Wants(answer) || r.members[2].Follow(answer) || answer.Iteration != 3 {
		t.Errorf("got verdict %v and answer %+v", verdict, answer)
	}
}

func TestStragglers(t *testing.T) {
	for name, test := range map[string]struct {
		took  [3]time.Duration
		flags Flags
		named bool
	}{
		"slow, and far slower": {[3]time.Duration{10, 12, 50}, Stateless, true},
		"all equally slow":     {[3]time.Duration{45, 40, 50}, Stateless, false},
		"under the threshold":  {[3]time.Duration{1, 1, 39}, Stateless, false},
		"keeps state":          {[3]time.Duration{10, 12, 50}, 0, false},
	} {
		r := newRound(t, 3, func(int) bool { return true })
		for iteration := 1; iteration <= 5; iteration++ {
			for i, took := range test.took {
				r.Accept(core.TaskID(i+1), r.members[i+1].Ready(iteration, test.flags, took))
			}
			var want []Straggler
			if test.named && iteration == 3 {
				want = []Straggler{{Worker: 3, Attempt: 1}}
			}
			if got := append(r.Stragglers(40, 3), r.Stragglers(40, 3)...); !slices.Equal(got, want) {
				t.Errorf("%s, iteration %d: got %v, want %v", name, iteration, got, want)
			}
			r.release()
		}
	}
}

func TestFrames(t *testing.T) {
	h := Header{Kind: Answer, Flags: Halt | Save, Generation: 3, Ticket: 7<<32 | 9, Iteration: Nowhere, Took: time.Hour}
	frame := append(h.Append(nil), "body"...)
	if got, body, err := Parse(frame); got != h || string(body) != "body" || err != nil {
		t.Errorf("got %+v, %q, %v", got, body, err)
	}
	for _, bad := range [][]byte{nil, frame[:headerSize-1], append([]byte{version + 1}, frame[1:]...), append([]byte{version, 9}, frame[2:]...)} {
		if _, _, err := Parse(bad); err == nil {
			t.Errorf("%x was taken for a frame", bad)
		}
	}
}
