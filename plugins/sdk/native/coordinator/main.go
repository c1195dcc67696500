// This is the guagua command with one more coordinator.
//
//	make && ./guagua run ping -D guagua.coordinator=my-plugin
package main

import (
	"github.com/guagua-go/guagua"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/plugins"
)

// metered uses the launcher's links, and counts what it sends.
type metered struct {
	plugins.Links
	env  *plugins.Env
	sent int
}

func (m *metered) Send(to core.TaskID, head, body []byte) error {
	m.sent += len(head) + len(body)
	m.env.Metric("bytes_sent", float64(m.sent))
	return m.Links.Send(to, head, body)
}

func main() {
	guagua.Main(plugins.Plugin{
		Name:    "my-plugin",
		Summary: "Counts the bytes that each task sends.",
		Coordinator: func(env *plugins.Env, launcher plugins.Links) (plugins.Links, error) {
			return &metered{Links: launcher, env: env}, nil
		},
	})
}
