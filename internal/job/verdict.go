package job

import (
	"errors"
	"fmt"
	"time"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/election"
	"github.com/guagua-go/guagua/internal/supervisor"
	"github.com/guagua-go/guagua/plugins/store"
	"github.com/guagua-go/guagua/serializer"
)

const verdictName = "verdict"

// A verdict is how a leader tells its standbys of the job's end. It counts
// only once ZooKeeper says that the job has ended in the leader's epoch.
type verdict struct {
	Outcome              core.Outcome
	Err                  string
	Result               core.Result
	Iterations, Restarts int
	Load, Median         time.Duration
	// Rows is what output.publish needs.
	Rows string
}

func writeVerdict(folder *election.Folder, epoch int, e supervisor.Ending, rows string) error {
	v := verdict{Outcome: e.Outcome, Result: e.Result, Iterations: e.Iterations, Restarts: e.Restarts, Load: e.Load, Median: e.Median, Rows: rows}
	if e.Err != nil {
		v.Err = e.Err.Error()
	}
	data, err := serializer.Marshal(v)
	if err != nil {
		return err
	}
	return folder.Tree.Replace(store.Join(folder.Of(epoch), verdictName), 0o600, store.Bytes(data))
}

func readVerdict(folder *election.Folder, epoch int) (e supervisor.Ending, rows string, err error) {
	var v verdict
	data, err := store.ReadFile(folder.Tree, store.Join(folder.Of(epoch), verdictName))
	if err == nil {
		err = serializer.Decode(data, &v)
	}
	if err != nil {
		return e, "", fmt.Errorf("the job has ended, but this command cannot read how: %w", err)
	}
	e = supervisor.Ending{Outcome: v.Outcome, Result: v.Result, Iterations: v.Iterations, Restarts: v.Restarts, Load: v.Load, Median: v.Median}
	if v.Err != "" {
		e.Err = errors.New(v.Err)
	}
	return e, v.Rows, nil
}
