package text

import (
	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins"
)

// An Env is what a process reads input with. The zero value reads local text
// files with the default settings.
type Env struct {
	// Plugins supply the stores and the formats.
	Plugins []plugins.Plugin
	// Settings hold the guagua.data keys, and the plugins' own.
	Settings plugins.Settings
	// Log may be nil.
	Log hclog.Logger
}
