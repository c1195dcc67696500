package wasmhost

import (
	"strconv"

	"github.com/guagua-go/guagua/plugins"
)

// Options are the settings of the sandbox.
var Options = []plugins.Option{memoryLimit, grantedDirs, grantedEnv, outputLimit}

var (
	// The most is 65,535 pages: with one more, wazero's size of a memory overflows.
	memoryLimit = plugins.Size("guagua.wasm.memory", "2GiB", "The most memory that one WASM plugin may use in one task.").
			AtLeast("64KiB").AtMost("4194240KiB")
	grantedDirs = plugins.List("guagua.wasm.dirs", "", "Folders that WASM plugins may read.")
	grantedEnv  = plugins.List("guagua.wasm.env", "", "Names of the environment variables that WASM plugins may read.")
	outputLimit = plugins.Size("guagua.wasm.output.max.size", "64GiB", "The most that a WASM plugin may emit in one task.")
)

// sizeText writes a number of bytes as a user would.
func sizeText(bytes int) string {
	units := []string{"B", "KiB", "MiB", "GiB"}
	for len(units) > 1 && bytes > 0 && bytes%1024 == 0 {
		bytes, units = bytes/1024, units[1:]
	}
	return strconv.Itoa(bytes) + units[0]
}
