package serializer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

var errCutShort = errors.New("it ends too early")

// A reader splits a result into tokens that borrow its bytes. The library reads
// only numbers and headers: it would allocate whatever length they declare.
type reader struct {
	rest  bytes.Buffer
	dec   *msgpack.Decoder // reads from rest, without buffering
	token Token            // the one read last
}

var readers = sync.Pool{New: func() any {
	r := new(reader)
	r.dec = msgpack.NewDecoder(&r.rest)
	return r
}}

func newReader(data []byte) *reader {
	r := readers.Get().(*reader)
	r.rest = *bytes.NewBuffer(data)
	return r
}

func (r *reader) close() {
	r.rest, r.token = bytes.Buffer{}, Token{}
	readers.Put(r)
}

// next reads the start of a value into r.token. Keys come as strings.
func (r *reader) next() error {
	if r.rest.Len() == 0 {
		return errCutShort
	}
	t := &r.token
	*t = Token{}
	var err error
	switch c := r.rest.Bytes()[0]; {
	case msgpcode.IsString(c):
		t.Kind = String
		t.Bytes, err = r.take(r.dec.DecodeBytesLen())
	case msgpcode.IsFixedNum(c), msgpcode.Int8 <= c && c <= msgpcode.Int64:
		var n int64
		n, err = r.dec.DecodeInt64()
		t.Kind, t.Bits = Int, uint64(n)
	case msgpcode.Uint8 <= c && c <= msgpcode.Uint64:
		var n uint64
		n, err = r.dec.DecodeUint64()
		*t = UintToken(n)
	case c == msgpcode.Double:
		var f float64
		f, err = r.dec.DecodeFloat64()
		t.Kind, t.Bits = Float64, math.Float64bits(f)
	case c == msgpcode.Float:
		var f float32
		f, err = r.dec.DecodeFloat32()
		t.Kind, t.Bits = Float32, uint64(math.Float32bits(f))
	case msgpcode.IsFixedMap(c), c == msgpcode.Map16, c == msgpcode.Map32:
		t.Kind = Map
		t.Len, err = r.dec.DecodeMapLen()
	case msgpcode.IsFixedArray(c), c == msgpcode.Array16, c == msgpcode.Array32:
		t.Kind = Array
		t.Len, err = r.dec.DecodeArrayLen()
	case msgpcode.IsBin(c):
		t.Kind = Bin
		t.Bytes, err = r.take(r.dec.DecodeBytesLen())
	case msgpcode.IsExt(c):
		return r.typedArray()
	case c == msgpcode.Nil:
		err = r.dec.DecodeNil()
	case c == msgpcode.True, c == msgpcode.False:
		var b bool
		b, err = r.dec.DecodeBool()
		*t = BoolToken(b)
	default:
		return fmt.Errorf("no value starts with %#x", c)
	}
	if err != nil {
		return errCutShort // the code was right, so nothing else can have failed
	}
	return nil
}

// take borrows the n bytes that a header declared, unless reading it failed.
func (r *reader) take(n int, err error) ([]byte, error) {
	if err != nil || n > r.rest.Len() {
		return nil, errCutShort
	}
	return r.rest.Next(n)[:n:n], nil
}

func (r *reader) typedArray() error {
	ext, n, err := r.dec.DecodeExtHeader()
	payload, err := r.take(n, err)
	if err != nil {
		return err
	}
	if ext < 1 || ext > 4 {
		return fmt.Errorf("ext type %d is not a typed array (types 1 to 4)", ext)
	}
	kind := Float64Array + Kind(ext-1)
	if n == 0 || payload[0] >= alignment || !bytes.HasPrefix(payload[1:], padding[:payload[0]]) {
		return fmt.Errorf("%v must start with a byte from 0 to 7 and that many zero bytes", kind)
	}
	elements := payload[1+payload[0]:]
	_, size := kind.Elem()
	if len(elements)%size != 0 {
		return fmt.Errorf("%v has %d bytes of elements, which is not a multiple of %d", kind, len(elements), size)
	}
	r.token = Token{Kind: kind, Len: len(elements) / size, Bytes: elements}
	return nil
}
