package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/supervisor"
	"github.com/guagua-go/guagua/plugins/phrase"
)

const (
	// linePeriod is how often progress is printed where there is no terminal.
	linePeriod = 2 * time.Second
	barWidth   = 20
	eraseLine  = "\r\x1b[K"
)

// A display shares standard error between logs and progress: a bar that stays
// below the logs on a terminal, and plain lines elsewhere.
type display struct {
	w       io.Writer
	quiet   bool
	columns func() int // nil without a terminal

	mu      sync.Mutex
	drawn   bool // the bar is on the screen
	midLine bool // a log line is, without its end
	printed time.Time
	pace    pace
}

func newDisplay(w io.Writer, set *settings.Set) *display {
	values, _ := set.Own() // the job will report a bad value
	d := &display{w: w, quiet: !settings.Logger(values, w).IsInfo(), printed: time.Now()}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		d.columns = func() int {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return d
}

// Write passes on logs. The next show draws the bar again.
func (d *display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
	d.midLine = len(p) > 0 && p[len(p)-1] != '\n'
	return d.w.Write(p)
}

func (d *display) remark(text string) {
	if !d.quiet {
		fmt.Fprintln(d, text)
	}
}

func (d *display) clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
}

func (d *display) erase() {
	if d.drawn {
		fmt.Fprint(d.w, eraseLine)
		d.drawn = false
	}
}

func (d *display) show(p supervisor.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	text := describe(p, d.pace.timeLeft(p, now))
	switch {
	case d.quiet || d.midLine:
	case d.columns != nil:
		filled := min(barWidth, barWidth*p.Iteration/p.Limit)
		line := []rune(strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + text)
		fmt.Fprint(d.w, eraseLine+string(line[:min(len(line), d.columns()-1)]))
		d.drawn = true
	case now.Sub(d.printed) >= linePeriod:
		fmt.Fprintln(d.w, text)
		d.printed = now
	}
}

func describe(p supervisor.Progress, left time.Duration) string {
	if p.Loaded < p.Workers {
		return fmt.Sprintf("loading: %d of %s ready", p.Loaded, phrase.Count(p.Workers, "worker"))
	}
	text := fmt.Sprintf("iteration %d/%d", p.Iteration, p.Limit)
	if loss, ok := p.Metrics["loss"]; ok {
		text += fmt.Sprintf(", loss %.6g", loss)
	}
	if left > 0 {
		text += fmt.Sprintf(", at most %v left", (left + time.Second - 1).Truncate(time.Second))
	}
	return text
}

// A pace estimates the time to the iteration limit. The job may halt sooner.
type pace struct {
	since time.Time
	from  int
}

func (c *pace) timeLeft(p supervisor.Progress, now time.Time) time.Duration {
	if c.since.IsZero() || p.Loaded < p.Workers || p.Iteration < c.from {
		*c = pace{now, p.Iteration}
	}
	if p.Iteration == c.from {
		return 0
	}
	return now.Sub(c.since) / time.Duration(p.Iteration-c.from) * time.Duration(p.Limit-p.Iteration)
}
