// A coordinator that counts the bytes that each task sends.
//
//	make && guagua run ping -D guagua.coordinator=plugin.wasm
package main

import "github.com/guagua-go/guagua/plugins/sdk/go/guagua"

func init() {
	guagua.Register(guagua.Plugin{
		Name:    "my-plugin",
		Summary: "Counts the bytes that each task sends.",
		Coordinator: func(env *guagua.Env, task guagua.Links) (guagua.Links, error) {
			return &metered{Links: task, env: env}, nil
		},
	})
}

// metered passes frames over the task's own links.
type metered struct {
	guagua.Links
	env  *guagua.Env
	sent int
}

func (m *metered) Send(to guagua.TaskID, frame []byte) error {
	m.sent += len(frame)
	m.env.Metric("bytes_sent", float64(m.sent))
	return m.Links.Send(to, frame)
}

func main() {} // A guest's main never runs.
