package wasm_test

import (
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// earlyStoppingArgs has a master replay some losses, over and over.
func earlyStoppingArgs(t *testing.T, losses, more string) []string {
	t.Helper()
	return append(twinArgs(t, "assemblyscript", "replay -c 20 -D replay.losses="+losses+" "+more),
		"-D", "guagua.master.intercepters="+twinMake(t, "assemblyscript", "early-stopping"))
}

func TestEarlyStopping(t *testing.T) {
	for _, c := range []struct {
		losses, options string
		haltsAt         int
	}{
		{"9,8,7,7,7,7,7,7,1", "", 8},
		{"9,8,8,8,7,9,9,9,1", "-D early-stopping.patience=3", 8},
		{"9,8.5,8,1", "-D early-stopping.patience=2 -D early-stopping.delta=1", 3},
		{"9,8.4,7.8,7.2,7,1", "-D early-stopping.patience=2 -D early-stopping.delta=1", 5},
		{"9,NaN,NaN,1", "-D early-stopping.patience=2", 3},
	} {
		if r := testenv.Run(t, earlyStoppingArgs(t, c.losses, c.options)...); !r.Halted || r.Iterations != c.haltsAt {
			t.Errorf("%+v: it ended at iteration %d, and halted is %v", c, r.Iterations, r.Halted)
		}
	}
}

// Had the interceptor lost its best or its count, it would halt later.
func TestEarlyStoppingSurvivesItsMaster(t *testing.T) {
	r := twinKillAndResume(t, earlyStoppingArgs(t, "1,2,2,2,2,2,2,2,2,2,2,2", "-D early-stopping.patience=11"))
	twinWantJSON(t, r.Result, `{"loss":2,"position":12,"restored":true}`)
}

func TestEarlyStoppingShortensLogistic(t *testing.T) {
	rows := testenv.File(t, "rows.csv", "1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n")
	r := testenv.Run(t, "logistic", "-i", rows, "-D", "early-stopping.patience=1", "-D", "early-stopping.delta=10",
		"-D", "guagua.master.intercepters="+twinMake(t, "assemblyscript", "early-stopping"))
	if !r.Halted || r.Iterations != 2 {
		t.Errorf("it ended at iteration %d, and halted is %v", r.Iterations, r.Halted)
	}
}

func TestEarlyStoppingSaysWhatItNeeds(t *testing.T) {
	module := twinMake(t, "assemblyscript", "early-stopping")
	for side, want := range map[string]string{"master": `a result lacks the key "loss"`, "worker": "it belongs on the master"} {
		if r := testenv.Try(t, "ping", "-D", "guagua."+side+".intercepters="+module); !strings.Contains(r.Error, want) {
			t.Errorf("the error is %q, want %q", r.Error, want)
		}
	}
}
