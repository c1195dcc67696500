package sequencefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/builtin/format/internal/codec"
)

// maxPiece bounds a record, and each part of a block. Hadoop aims at blocks of 1 MB.
const maxPiece = 256 << 20

var errTooLarge = errors.New("it is larger than the limit of 256 MiB: write smaller records or blocks")

const errLengths = damage("its lengths do not add up")

// A reader reads records up to the first sync marker at or after the byte to.
type reader struct {
	header
	in   *source
	to   int64
	done bool
	// start is where the current record or block starts.
	start int64

	// A block has this many records left, with their lengths and their bytes.
	count            int64
	lengths, objects []byte

	lengthBuffer, objectBuffer, line []byte
}

func (r *reader) next() ([]byte, error) {
	read, place := r.nextRecord, "the record"
	if r.inBlocks {
		read, place = r.nextInBlock, "the block"
	}
	object := read()
	if r.in.err == nil {
		if r.done {
			return nil, io.EOF
		}
		var ok bool
		if r.line, ok = r.text(r.line[:0], object); ok {
			return r.line, nil
		}
		r.in.fail(damage("a value does not fit its class"))
	}
	return nil, locate(fmt.Sprintf("%s at byte %d", place, r.start), r.in.err)
}

// begin reads a record's length, or -1 after a sync marker. It returns false at
// the end or after an error.
func (r *reader) begin() (length int64, ok bool) {
	if r.done = r.done || r.in.left() <= 0; r.done {
		return 0, false
	}
	r.start = r.in.at
	if length = r.in.int32(); length == -1 {
		// The marker that ends this reader is checked too. Were it damaged, the
		// next reader would miss it and the records after it.
		if !bytes.Equal(r.in.bytes(syncSize), r.marker[len(escape):]) {
			r.in.fail(damage("its sync marker is wrong"))
		}
		r.done = r.start >= r.to
	}
	return length, !r.done && r.in.err == nil
}

func (r *reader) nextRecord() []byte {
	length, ok := r.begin()
	for ok && length == -1 {
		length, ok = r.begin()
	}
	if !ok {
		return nil
	}
	keyLength := r.in.int32()
	record := r.in.bytes(length)
	switch {
	case keyLength < 0 || keyLength > int64(len(record)):
		r.in.fail(errLengths)
		return nil
	case r.useKeys:
		return record[:keyLength]
	case r.decompress != nil:
		return r.expand(&r.objectBuffer, record[keyLength:])
	}
	return record[keyLength:]
}

func (r *reader) nextInBlock() []byte {
	for r.count == 0 {
		if !r.readBlock() {
			return nil
		}
	}
	size, lengths, ok := cutVint(r.lengths)
	if !ok || size < 0 || size > int64(len(r.objects)) {
		r.in.fail(errLengths)
		return nil
	}
	object := r.objects[:size]
	r.count, r.lengths, r.objects = r.count-1, lengths, r.objects[size:]
	return object
}

// readBlock reads a sync marker, a count, and four compressed parts: the keys'
// lengths, the keys, the values' lengths and the values.
func (r *reader) readBlock() bool {
	if len(r.lengths) > 0 || len(r.objects) > 0 {
		r.in.fail(errLengths)
		return false
	}
	length, ok := r.begin()
	if !ok {
		return false
	} else if length != -1 {
		r.in.fail(damage("it has no sync marker"))
	}
	r.count = r.in.vint()
	for _, keys := range []bool{true, false} {
		if keys == r.useKeys {
			r.lengths = r.expand(&r.lengthBuffer, r.in.sized())
			r.objects = r.expand(&r.objectBuffer, r.in.sized())
		} else {
			r.in.sized()
			r.in.sized()
		}
	}
	return r.in.err == nil
}

// expand decompresses data into a buffer.
func (r *reader) expand(buffer *[]byte, data []byte) []byte {
	var err error
	if *buffer, err = r.decompress((*buffer)[:0], data, maxPiece); errors.Is(err, codec.ErrTooLarge) {
		r.in.fail(damage("it claims more bytes than it can hold, or than the limit of 256 MiB"))
	} else if err != nil {
		r.in.fail(damage(err.Error()))
	}
	return *buffer
}
