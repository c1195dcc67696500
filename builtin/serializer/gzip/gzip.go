// Package gzip is the serializer that compresses with gzip.
package gzip

import (
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/guagua-go/guagua/builtin/serializer/internal/compressor"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the gzip serializer.
var Plugin = plugins.Plugin{
	Name:    "gzip",
	Summary: "Compresses results with gzip.",
	Aliases: []string{"ml.shifu.guagua.io.GZIPBytableSerializer"},
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return compressor.New("gzip", &format{writer: gzip.NewWriter(nil)}), nil
	},
}

type format struct {
	writer *gzip.Writer // allocates its tables at the first write
	reader gzip.Reader
}

func (f *format) Writer(dst io.Writer) (io.WriteCloser, error) {
	f.writer.Reset(dst)
	return f.writer, nil
}

func (f *format) Reader(src io.Reader) (io.Reader, error) {
	return &f.reader, f.reader.Reset(src)
}
