// Package msgpack is the default serializer. Results are MessagePack already,
// so it sends them as they are.
package msgpack

import (
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the msgpack serializer.
var Plugin = plugins.Plugin{
	Name:    "msgpack",
	Summary: "Sends results as they are: MessagePack with typed arrays.",
	Aliases: []string{
		"ml.shifu.guagua.io.BytableSerializer",
		"ml.shifu.guagua.hadoop.io.GuaguaWritableSerializer",
	},
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return serializer.Chain(), nil // no stages: the identity
	},
}
