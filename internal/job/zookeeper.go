package job

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/guagua-go/guagua/builtin/coordinator/zookeeper"
	"github.com/guagua-go/guagua/internal/catalog"
	"github.com/guagua-go/guagua/internal/election"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/plugins/secret"
	"github.com/guagua-go/guagua/plugins/znode"
)

func (s *Setup) hasZooKeeper() bool { return len(settings.ZooKeeper.Get(s.Values)) > 0 }
func (s *Setup) hasStandbys() bool  { return settings.Masters.Get(s.Values) > 1 }

// elects is false for a job with standbys only if it is resumed without servers.
func (r *runner) elects() bool { return r.hasStandbys() && (r.hasZooKeeper() || !r.record.resumed) }

func (r *runner) coordinator() catalog.Ref {
	return r.spec.Master.Interceptors[r.spec.Master.Coordinator]
}

func (r *runner) exchangesInZooKeeper() bool {
	return r.coordinator() == catalog.Ref{Name: zookeeper.Plugin.Name}
}

// checkZooKeeper refuses settings that lack what their use of ZooKeeper needs.
func (r *runner) checkZooKeeper() error {
	_, badServers := znode.Addresses(r.Values)
	if r.exchangesInZooKeeper() && badServers != nil {
		return fmt.Errorf("the zookeeper coordinator: %w", badServers)
	}
	if !r.elects() {
		return nil
	}
	lacks := []error{badServers}
	if settings.Name.Get(r.Values) == "" {
		lacks = append(lacks, errors.New("add -n NAME, the same for every command"))
	}
	if settings.CheckpointDir.Get(r.Values) == "" {
		lacks = append(lacks, fmt.Errorf("add -D %s=DIR, a folder that every command can reach", settings.CheckpointDir.Key))
	}
	if os.Getenv(secret.Variable) == "" {
		_, err := secret.Shared()
		lacks = append(lacks, err)
	}
	if err := errors.Join(lacks...); err != nil {
		return r.blame(settings.Masters.Spec, fmt.Errorf("to have standbys:\n%w", err))
	}
	return nil
}

func (r *runner) dial(ctx context.Context) (err error) {
	if r.client != nil {
		return nil
	}
	if _, err := znode.Addresses(r.Values); err != nil {
		return UsageError{err}
	}
	r.client, err = znode.Dial(ctx, r.Values, r.spec.Run.Secret, r.Log.Named("zookeeper"))
	return err
}

func (r *runner) hangUp() {
	if r.client != nil {
		r.client.Close()
	}
}

// announce lets hosts find the launcher by the job's name, if it has an address.
func (t *turn) announce(ctx context.Context) (err error) {
	if !t.hasZooKeeper() {
		return nil
	}
	name := settings.Name.Get(t.Values)
	listener, listens := t.tasks.(interface{ Address() string })
	if !listens || name == "" {
		if !t.elects() && !t.exchangesInZooKeeper() {
			key := settings.ZooKeeper.Key
			t.Log.Info(fmt.Sprintf("%s (%s) has no effect: only the zookeeper coordinator, standbys and a named job --on join use ZooKeeper",
				key, t.request.Settings.Origin(key)))
		}
		return nil
	}
	if err := t.dial(ctx); err != nil {
		return err
	}
	t.withdraw, err = election.Notice{Client: t.client, Name: name, Address: listener.Address(), Fence: t.fence, Log: t.Log}.Post(ctx)
	return asUsage(err)
}

// asUsage marks the one error of an election that is the user's.
func asUsage(err error) error {
	if errors.Is(err, election.ErrOtherSecret) {
		return UsageError{err}
	}
	return err
}
