// Package zookeeper is the coordinator that carries results in znodes.
//
// Each of a job's supervisors makes a tree of its own, with an inbox for every
// task, and removes the trees of those before it. Tasks never make a tree, so
// those of an earlier epoch have nowhere to write. No znode is ephemeral: a
// task's session may expire at any time.
package zookeeper

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/znode"
)

// Plugin is the zookeeper coordinator.
var Plugin = plugins.Plugin{
	Name:    "zookeeper",
	Summary: "Carries results in ZooKeeper, so that tasks need no links to each other.",
	Aliases: []string{
		"ml.shifu.guagua.master.SyncMasterCoordinator", "ml.shifu.guagua.worker.SyncWorkerCoordinator",
		"ml.shifu.guagua.master.AsyncMasterCoordinator", "ml.shifu.guagua.worker.AsyncWorkerCoordinator",
	},
	Options:     znode.Options,
	Prepare:     prepare,
	Coordinator: newLinks,
}

// A tree is the path of one epoch's znodes.
type tree string

// treeOf puts later epochs beside the first, and not below it, because a job
// that is resumed may have a new secret.
func treeOf(job string, epoch int) tree {
	if epoch > 1 {
		job += "." + strconv.Itoa(epoch)
	}
	return tree(znode.Root + "/" + job)
}

func (t tree) inbox(id core.TaskID) string { return string(t) + "/" + strconv.Itoa(int(id)) }

func prepare(env *plugins.Env) error {
	ctx := env.Context
	client, err := znode.Dial(ctx, env.Settings, env.Secret, env.Log)
	if err != nil {
		return err
	}
	env.Cleanup(client.Close)
	if err := client.MakeRoot(ctx); err != nil {
		return err
	}
	for epoch := 1; epoch < env.Epoch; epoch++ {
		if err := client.RemoveAll(ctx, string(treeOf(env.Job, epoch))); znode.Ignore(err, znode.ErrClosed) != nil {
			return err
		}
	}

	t := treeOf(env.Job, env.Epoch)
	env.Cleanup(func() {
		client.Tidy(string(t), func(ctx context.Context) error { return client.RemoveAll(ctx, string(t)) })
	})
	ops := []znode.Op{client.Create(string(t), nil)}
	for id := range env.Workers + 1 {
		ops = append(ops, client.Create(t.inbox(core.TaskID(id)), nil))
	}
	const perRequest = 1000
	for batch := range slices.Chunk(ops, perRequest) {
		if err := client.Commit(ctx, batch...); znode.Ignore(err, znode.ErrExists) != nil {
			return fmt.Errorf("creating the znode %s: %w", t, err)
		}
	}
	return nil
}
