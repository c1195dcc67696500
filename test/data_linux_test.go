package test_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/guagua-go/guagua/internal/testenv"
)

// digitsTable writes a table whose rows take four times as much memory as their text.
func digitsTable(t *testing.T, megabytes int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var megabyte strings.Builder
	for range 1 << 20 / 8 / 16 {
		for range 15 {
			fmt.Fprint(&megabyte, random.IntN(10), ",")
		}
		fmt.Fprintln(&megabyte, random.IntN(2))
	}
	folder := t.TempDir()
	file, err := os.Create(filepath.Join(folder, "a.csv"))
	for i := 0; i < megabytes && err == nil; i++ {
		_, err = file.WriteString(megabyte.String())
	}
	if err != nil || file.Close() != nil {
		t.Fatal(err)
	}
	return folder
}

func TestRowsOverTheBudgetStayOutOfMemory(t *testing.T) {
	const budget = 64 // MiB
	args := []string{"run", "--json", "logistic", "-i", digitsTable(t, 5*budget), "-c", "2", "--workers", "2", "--on", "inprocess"}
	want := testenv.Start(t, testenv.Command(t, args...))()
	cmd := testenv.Command(t, append(args, fmt.Sprint("-Dguagua.data.memory=", budget))...)
	wait := testenv.Start(t, cmd)
	peak := peakMemory(cmd.Process.Pid) >> 20
	if got := wait(); got.Exit != 0 || !bytes.Equal(got.Result, want.Result) {
		t.Errorf("got %s %s; want %s", got.Result, got.Error, want.Result)
	}
	if peak < budget/2 || peak > budget*13/10 {
		t.Errorf("the job took %d MiB", peak)
	}
}

// peakMemory follows a child until it exits. Its rusage would not do, as that
// counts this process's memory at the fork.
func peakMemory(pid int) (peak int) {
	for ; ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, line, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			return peak << 10
		}
		fmt.Sscan(line, &peak)
	}
}

func TestAKilledJobLeavesNoRowsOnDisk(t *testing.T) {
	folder := t.TempDir()
	cmd := testenv.Command(t, "run", "nn", "-i", digitsTable(t, 4), "--on", "inprocess", "-Dguagua.data.memory=1KiB", "-Dguagua.data.tmpfolder="+folder)
	log, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start the job: ", err)
	}
	spilled := false
	for lines := bufio.NewScanner(log); !spilled && lines.Scan(); {
		spilled = strings.Contains(lines.Text(), "are read from disk")
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait() // it was killed
	if left, err := os.ReadDir(folder); !spilled || len(left) > 0 || err != nil {
		t.Errorf("spilled: %v; left: %v, %v", spilled, left, err)
	}
}
