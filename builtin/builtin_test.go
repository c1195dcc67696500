package builtin

import (
	"path/filepath"
	"testing"

	"github.com/guagua-go/guagua/builtin/coordinator/direct"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

func TestEveryInterceptorConforms(t *testing.T) {
	settings := plugins.Settings{"guagua.sum.output": filepath.Join(t.TempDir(), "sum")}
	for _, p := range All() {
		if p.Interceptor != nil {
			t.Run(p.Name, func(t *testing.T) { plugintest.Interceptor(t, p, settings) })
		}
	}
}

func TestDirectConforms(t *testing.T) { plugintest.Coordinator(t, direct.Plugin, nil) }
