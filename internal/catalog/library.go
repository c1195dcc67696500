package catalog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"plugin"

	"github.com/guagua-go/guagua/plugins"
)

// openLibrary loads a Go plugin that exports `var Plugin plugins.Plugin`.
// Unlike a module, it is not sent to tasks, so each checks its own copy.
func openLibrary(path, sha string) ([]plugins.Plugin, error) {
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	} else if hash(code) != sha {
		return nil, fmt.Errorf("%s is not the file that the job started with: put the same one on every host", path)
	}
	library, err := plugin.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w. A .so needs a guagua built with cgo, from the same checkout, "+
			"Go version and flags; a WASM module or a binary of your own needs none of that", path, err)
	}
	symbol, _ := library.Lookup("Plugin")
	p, ok := symbol.(*plugins.Plugin)
	if !ok {
		return nil, fmt.Errorf("%s must export `var Plugin = plugins.Plugin{...}`", path)
	}
	if err := p.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return []plugins.Plugin{*p}, nil
}

func hash(code []byte) string { return fmt.Sprintf("%x", sha256.Sum256(code)) }
