// Package zstd is the serializer that compresses with Zstandard.
package zstd

import (
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/guagua-go/guagua/builtin/serializer/internal/compressor"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

// Plugin is the zstd serializer.
var Plugin = plugins.Plugin{
	Name:    "zstd",
	Summary: "Compresses results with Zstandard.",
	Serializer: func(*plugins.Env) (serializer.Serializer, error) {
		return compressor.New("zstd", new(format)), nil
	},
}

// A decoder allocates whatever window a frame asks for, so frames that ask for
// more than RFC 8878 recommends are refused.
const maxWindow = 8 << 20

// With a concurrency of 1 the library starts no goroutines, and needs no closing.
type format struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

func (f *format) Writer(dst io.Writer) (_ io.WriteCloser, err error) {
	if f.encoder == nil {
		f.encoder, err = zstd.NewWriter(dst, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(maxWindow))
		return f.encoder, err
	}
	f.encoder.Reset(dst)
	return f.encoder, nil
}

func (f *format) Reader(src io.Reader) (_ io.Reader, err error) {
	if f.decoder == nil {
		// For a stream, MaxMemory caps the window. MaxWindow would miss that of
		// a single-segment frame.
		f.decoder, err = zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow))
		return f.decoder, err
	}
	return f.decoder, f.decoder.Reset(src)
}
