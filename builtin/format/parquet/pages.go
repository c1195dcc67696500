package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/guagua-go/guagua/builtin/format/internal/codec"
)

const (
	// maxPage bounds a page once it is decoded. Writers aim at 1 MiB.
	maxPage = 1 << 30
	// readAhead usually brings in the next header along with a page.
	readAhead = 4 << 10
)

var errShort = errors.New("it ends too soon")

// codecOf returns nil for no compression.
func codecOf(c spec.CompressionCodec) (codec.Codec, error) {
	switch c {
	case spec.Uncompressed:
		return nil, nil
	case spec.Snappy:
		return codec.Snappy, nil
	case spec.Gzip:
		return codec.Gzip, nil
	case spec.Brotli:
		return codec.Brotli, nil
	case spec.Lz4:
		return codec.Hadoop(codec.LZ4), nil
	case spec.Zstd:
		return codec.Zstd, nil
	case spec.Lz4Raw:
		return codec.LZ4, nil
	}
	return nil, fmt.Errorf("it is compressed with %s: write it again with snappy or zstd", c)
}

// pages reads the pages of a chunk in order, and holds one at a time.
type pages struct {
	file       io.ReaderAt
	decompress codec.Codec
	// at is where the current page starts in the file, next where the next one
	// does, and end where the chunk ends.
	at, next, end int64
	// ahead is the part of stored that holds the bytes from next on.
	ahead []byte
	*buffers
}

// buffers hold a page before and after decompression. A chunk has few pages, so
// they pass from one to the next.
type buffers struct{ stored, expanded []byte }

var idle = sync.Pool{New: func() any { return new(buffers) }}

// release ends the life of the current page.
func (p *pages) release() {
	if p.buffers != nil {
		idle.Put(p.buffers)
	}
	p.buffers, p.ahead = nil, nil
}

// read returns the next page as it is stored. It is valid until the next call.
func (p *pages) read() (header spec.PageHeader, body []byte, err error) {
	if p.at = p.next; p.buffers == nil {
		p.buffers = idle.Get().(*buffers)
	}
	size, err := p.readHeader(&header)
	if err != nil {
		return header, nil, err
	}
	total := size + int(header.CompressedPageSize)
	if total < size || int64(total) > p.end-p.next {
		return header, nil, errShort
	}
	if err := p.fill(total); err != nil {
		return header, nil, err
	}
	body, p.ahead, p.next = p.ahead[size:total], p.ahead[total:], p.next+int64(total)
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(body) {
		return header, nil, errors.New("its checksum is wrong")
	}
	return header, body, nil
}

// readHeader reads on until it has a whole header, as nothing gives its size.
func (p *pages) readHeader(header *spec.PageHeader) (size int, err error) {
	for {
		size, err = unmarshal(p.ahead, header)
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return size, err
		} else if int64(len(p.ahead)) == p.end-p.next {
			return 0, errShort
		} else if err := p.fill(2*len(p.ahead) + 1); err != nil {
			return 0, err
		}
	}
}

// fill extends ahead to size bytes or more, or else to the end of the chunk.
func (p *pages) fill(size int) error {
	have := len(p.ahead)
	if have >= size {
		return nil
	}
	size = int(min(int64(size+readAhead), p.end-p.next))
	p.stored = append(slices.Grow(p.stored[:0], size), p.ahead...)[:size]
	p.ahead = p.stored
	return readAt(p.file, p.stored[have:], p.next+int64(have))
}

// expand decompresses data to size bytes, which are valid until the next read.
func (p *pages) expand(data []byte, size int) (_ []byte, err error) {
	if p.decompress == nil || size == 0 {
		return data[:min(len(data), max(0, size))], nil
	}
	if size < 0 || size > maxPage {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is 1 GiB", size)
	}
	// Making room for a likely size saves growing step by step.
	room := slices.Grow(p.expanded[:0], min(size, 8*len(data))+bytes.MinRead)
	if p.expanded, err = p.decompress(room, data, size); err == nil && len(p.expanded) < size {
		err = errShort
	}
	return p.expanded, err
}
