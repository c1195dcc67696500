package settings

import (
	"io"

	"github.com/hashicorp/go-hclog"

	"github.com/guagua-go/guagua/plugins"
)

// Logger returns the logger that the settings ask for.
func Logger(values plugins.Settings, w io.Writer) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{
		Output:     w,
		Level:      hclog.LevelFromString(LogLevel.Get(values)),
		TimeFormat: "15:04:05.000",
	})
}
