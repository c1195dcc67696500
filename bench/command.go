package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A command prints one JSON object as its last line, or nothing.
type command struct {
	args []string
	// answers holds what some of the object's keys must be, to six digits.
	answers map[string]float64
}

func ours(args ...string) command {
	return command{args: append([]string{*guagua, "run", "--json", "--workers=2"}, args...)}
}

// peer runs a script with loopback as its only network.
func peer(script string, args ...string) command {
	if *peers == "" {
		return command{}
	}
	return command{args: append([]string{"sh", outside("isolate.sh"), *python, script}, args...)}
}

func outside(script string) string { return filepath.Join(*peers, script) }

func (c command) giving(key string, answer float64) command {
	c.answers = map[string]float64{key: answer}
	return c
}

// wall is the time from start to exit, in units of which scale make a second.
func (c command) wall(scale float64) figure {
	return c.figure(func(_ any, took time.Duration) float64 { return scale * took.Seconds() }, nil)
}

// wallWithout is the seconds from start to exit, less some that it reports.
func (c command) wallWithout(key string) figure {
	return c.figure(func(object any, took time.Duration) float64 { return took.Seconds() - lookup(object, key) }, nil)
}

// killing is the milliseconds from start to exit, when a process whose
// arguments hold a word is killed part-way.
func (c command) killing(word string) figure {
	looks := 0
	return c.giving("restarts", 1).figure(func(_ any, took time.Duration) float64 {
		looks = 0
		return millis * took.Seconds()
	}, func(pid int) {
		if looks++; looks == 20 {
			victims := family(pid, word)
			_ = syscall.Kill(victims[len(victims)-1], syscall.SIGKILL)
		}
	})
}

// reported is one of the command's own figures, such as "seconds.load".
func (c command) reported(key string, scale float64) figure {
	return c.figure(func(object any, _ time.Duration) float64 { return scale * lookup(object, key) }, nil)
}

// memory is the peak resident memory in MB of the processes whose arguments
// hold a word.
func (c command) memory(word string) figure {
	var peak int
	return c.figure(func(any, time.Duration) float64 {
		defer func() { peak = 0 }()
		return float64(peak) / 1e6
	}, func(pid int) { peak = max(peak, resident(family(pid, word))) })
}

func (c command) figure(read func(object any, took time.Duration) float64, watch func(pid int)) figure {
	if c.args == nil {
		return nil
	}
	return func() (float64, error) {
		object, took, err := c.run(watch)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", strings.Join(c.args, " "), err)
		}
		return read(object, took), nil
	}
}

func (c command) run(watch func(pid int)) (object any, took time.Duration, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for ; watch != nil && len(done) == 0; time.Sleep(5 * time.Millisecond) {
		watch(cmd.Process.Pid)
	}
	if err := <-done; err != nil {
		return nil, 0, fmt.Errorf("%w\n%s", err, &stderr)
	}
	took = time.Since(began)
	if output := bytes.TrimSpace(stdout.Bytes()); len(output) > 0 {
		if err := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &object); err != nil {
			return nil, 0, err
		}
	}
	for key, want := range c.answers {
		if got := lookup(object, key); !(math.Abs(got-want) <= 2e-6*want) {
			return nil, 0, fmt.Errorf("%s is %v, and should be %v", key, got, want)
		}
	}
	return object, took, nil
}

// lookup follows a dotted key, and gives NaN if it leads to no number.
func lookup(object any, key string) float64 {
	for part := range strings.SplitSeq(key, ".") {
		fields, _ := object.(map[string]any)
		object = fields[part]
	}
	if number, ok := object.(float64); ok {
		return number
	}
	return math.NaN()
}
