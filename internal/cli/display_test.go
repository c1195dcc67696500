package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/supervisor"
)

var halfway = supervisor.Progress{Loaded: 2, Workers: 2, Iteration: 50, Limit: 100, Metrics: map[string]float64{"loss": 0.25}}

func TestTheBarMakesWayForLogsAndFitsTheTerminal(t *testing.T) {
	var screen strings.Builder
	d := newDisplay(&screen, new(settings.Set))
	d.columns = func() int { return 38 }
	d.show(halfway)
	fmt.Fprint(d, "half a ")
	d.show(halfway)
	fmt.Fprint(d, "line\n")
	d.show(halfway)
	d.clear()
	const bar = eraseLine + "██████████░░░░░░░░░░ iteration 50/100" + eraseLine
	if want := bar + "half a line\n" + bar; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}

func TestWithoutATerminalProgressIsAnOccasionalLine(t *testing.T) {
	var log strings.Builder
	d := newDisplay(&log, new(settings.Set))
	d.printed = time.Time{}
	d.show(halfway)
	d.printed = time.Now().Add(time.Hour)
	d.show(halfway)
	if want := "iteration 50/100, loss 0.25\n"; log.String() != want {
		t.Errorf("got %q, want %q", &log, want)
	}
}

func TestTimeLeftCountsFromTheEndOfLoading(t *testing.T) {
	var c pace
	start, loading := time.Unix(1e9, 0), supervisor.Progress{Workers: 2, Limit: 100}
	c.timeLeft(loading, start)
	c.timeLeft(loading, start.Add(time.Minute))
	if got, want := describe(halfway, c.timeLeft(halfway, start.Add(70*time.Second))), "iteration 50/100, loss 0.25, at most 10s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
