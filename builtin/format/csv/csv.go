// Package csv is the format of delimited text and plain lines.
package csv

import (
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input/format"
)

// Plugin is the csv format. It has nothing to decode, as other formats build on
// the same reading of lines and cells.
var Plugin = plugins.Plugin{
	Name:    "csv",
	Summary: "Reads delimited text as a table, or any text as lines.",
	Aliases: []string{"tsv"},
	Format: func(plugins.Settings) (format.Format, error) {
		return format.Format{Extensions: []string{".csv", ".tsv"}}, nil
	},
}
