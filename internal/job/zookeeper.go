package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/guagua-go/guagua/builtin/coordinator/zookeeper"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/catalog"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/znode"
)

func (s *Setup) hasZooKeeper() bool { return len(settings.ZooKeeper.Get(s.Values)) > 0 }

func (r *runner) coordinator() catalog.Ref {
	return r.spec.Master.Interceptors[r.spec.Master.Coordinator]
}

// checkZooKeeper refuses settings that lack what their use of ZooKeeper needs.
func (r *runner) checkZooKeeper() error {
	if r.coordinator().Name != zookeeper.Plugin.Name {
		return nil
	}
	if _, err := znode.Addresses(r.Values); err != nil {
		return fmt.Errorf("the zookeeper coordinator: %w", err)
	}
	return nil
}

// prepareCoordinator runs the coordinator's part in the supervisor. Even with
// an error, release must be called.
func (r *runner) prepareCoordinator(ctx context.Context) (release func(), err error) {
	var cleanups []func()
	release = func() {
		for _, f := range slices.Backward(cleanups) {
			f()
		}
	}
	p, err := r.coordinator().Resolve(r.request.Compiled, r.spec.Files)
	if err != nil || p.Prepare == nil {
		return release, err
	}
	return release, p.Prepare(&plugins.Env{
		Task:     core.Task{Job: r.spec.Job, Workers: r.spec.Workers, Iterations: r.spec.Iterations},
		Run:      r.spec.Run,
		Context:  ctx,
		Settings: r.Values,
		Log:      r.Log.Named(p.Name),
		Cleanup:  func(f func()) { cleanups = append(cleanups, f) },
	})
}
