package catalog

import (
	"fmt"
	"path/filepath"
	"plugin"

	"github.com/guagua-go/guagua/plugins"
)

// openLibrary loads a Go plugin that exports `var Plugin plugins.Plugin`.
func openLibrary(path string) ([]plugins.Plugin, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	library, err := plugin.Open(absolute)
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
