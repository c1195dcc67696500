// Package direct is the default coordinator.
package direct

import "github.com/guagua-go/guagua/plugins"

// Plugin is the direct coordinator.
var Plugin = plugins.Plugin{
	Name:    "direct",
	Summary: "Sends results straight between the master and each worker.",
	Aliases: []string{
		"ml.shifu.guagua.master.NettyMasterCoordinator", "ml.shifu.guagua.worker.NettyWorkerCoordinator",
		"ml.shifu.guagua.master.LocalMasterCoordinator", "ml.shifu.guagua.worker.LocalWorkerCoordinator",
		"ml.shifu.guagua.master.InternalMasterCoordinator", "ml.shifu.guagua.worker.InternalWorkerCoordinator",
		// These start the server that Java's coordinators need, and this one does not.
		"ml.shifu.guagua.hadoop.ZooKeeperMasterInterceptor", "ml.shifu.guagua.hadoop.ZooKeeperWorkerInterceptor",
	},
	Coordinator: func(_ *plugins.Env, launcher plugins.Links) (plugins.Links, error) { return launcher, nil },
}
