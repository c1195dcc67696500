// Package bzip2 is the serializer that compresses with bzip2.
package bzip2

import (
	"compress/bzip2"
	"io"

	dsnet "github.com/dsnet/compress/bzip2"

	"github.com/guagua-go/guagua/builtin/serializer/internal/compressor"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the bzip2 serializer.
var Plugin = plugins.Plugin{
	Name:    "bzip2",
	Summary: "Compresses results with bzip2, which is slow.",
	Aliases: []string{"ml.shifu.guagua.io.Bzip2BytableSerializer"},
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return compressor.New("bzip2", new(format)), nil
	},
}

// The standard library only reads bzip2, so another library writes it.
type format struct {
	writer *dsnet.Writer
}

func (f *format) Writer(dst io.Writer) (_ io.WriteCloser, err error) {
	if f.writer == nil {
		// The smallest blocks: the reader cannot be reused, and allocates four
		// times the block size for each result, however small.
		f.writer, err = dsnet.NewWriter(dst, &dsnet.WriterConfig{Level: dsnet.BestSpeed})
		return f.writer, err
	}
	return f.writer, f.writer.Reset(dst)
}

func (*format) Reader(src io.Reader) (io.Reader, error) {
	return bzip2.NewReader(src), nil
}
