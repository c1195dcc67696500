package codec

import (
	"bytes"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is what Zstandard's highest level asks for.
const maxZstdWindow = 128 << 20

// The Codecs of whole streams.
var (
	Gzip   = streamed(func() (decoder, error) { return new(gzip.Reader), nil })
	Zlib   = streamed(func() (decoder, error) { return new(zlibDecoder), nil })
	Bzip2  = streamed(func() (decoder, error) { return bzip2.NewReader(nil, nil) })
	Brotli = streamed(func() (decoder, error) { return brotli.NewReader(nil), nil })
	// With a concurrency of 1 the library starts no goroutines, and needs no closing.
	Zstd = streamed(func() (decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxZstdWindow))
	})
)

type decoder interface {
	io.Reader
	Reset(io.Reader) error
}

// streamed reuses its decoders, as making one costs more than a small piece does.
func streamed(newDecoder func() (decoder, error)) Codec {
	var idle sync.Pool
	return func(dst, src []byte, limit int) (_ []byte, err error) {
		d, ok := idle.Get().(decoder)
		if !ok {
			if d, err = newDecoder(); err != nil {
				return nil, err
			}
		}
		if err := d.Reset(bytes.NewReader(src)); err == io.EOF {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
		out := bytes.NewBuffer(dst)
		if size, err := out.ReadFrom(io.LimitReader(d, int64(limit)+1)); err != nil {
			return nil, err
		} else if size > int64(limit) {
			return nil, ErrTooLarge
		}
		idle.Put(d)
		return out.Bytes(), nil
	}
}

// A zlibDecoder makes its reader on first use, as that needs a stream's header.
type zlibDecoder struct{ io.Reader }

func (z *zlibDecoder) Reset(src io.Reader) (err error) {
	if used, ok := z.Reader.(zlib.Resetter); ok {
		return used.Reset(src, nil)
	}
	z.Reader, err = zlib.NewReader(src)
	return err
}
