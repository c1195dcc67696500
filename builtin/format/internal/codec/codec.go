// Package codec decompresses the pieces of binary files. Memory grows with what
// the bytes can really hold, and never with a size that they merely declare.
package codec

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/pierrec/lz4/v4"
)

// A Codec appends to dst what src holds. It fails if that is over limit bytes.
type Codec func(dst, src []byte, limit int) ([]byte, error)

// ErrTooLarge says that a limit was passed.
var ErrTooLarge = errors.New("it holds more bytes than it should")

// Neither format can shrink anything by more than this.
const (
	snappyRatio = 22
	lz4Ratio    = 255
)

// Snappy is the Codec of one bare Snappy block.
func Snappy(dst, src []byte, limit int) ([]byte, error) {
	size, err := snappy.DecodedLen(src)
	if err != nil {
		return nil, err
	}
	if size > min(limit, snappyRatio*len(src)) {
		return nil, ErrTooLarge
	}
	dst = slices.Grow(dst, size)
	_, err = snappy.Decode(dst[len(dst):len(dst)+size], src)
	return dst[:len(dst)+size], err
}

// LZ4 is the Codec of one bare LZ4 block.
func LZ4(dst, src []byte, limit int) ([]byte, error) {
	room := min(limit, lz4Ratio*len(src))
	dst = slices.Grow(dst, room)
	size, err := lz4.UncompressBlock(src, dst[len(dst):len(dst)+room])
	return dst[:len(dst)+size], err
}

// Hadoop returns the Codec of Hadoop's framing around another. That is a series
// of blocks, each a length and then compressed chunks with lengths of their own.
func Hadoop(chunk Codec) Codec {
	return func(dst, src []byte, limit int) (_ []byte, err error) {
		limit += len(dst)
		for end := len(dst); len(src) > 0 || len(dst) < end; {
			if len(src) < 4 {
				return nil, io.ErrUnexpectedEOF
			}
			size := int(binary.BigEndian.Uint32(src))
			src = src[4:]
			if len(dst) == end {
				if end += size; end > limit {
					return nil, ErrTooLarge
				}
				continue
			}
			if size > len(src) {
				return nil, io.ErrUnexpectedEOF
			}
			if dst, err = chunk(dst, src[:size], end-len(dst)); err != nil {
				return nil, err
			}
			src = src[size:]
		}
		return dst, nil
	}
}
