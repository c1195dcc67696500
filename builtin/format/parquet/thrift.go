package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// maxNesting is several times what Parquet's metadata has.
const maxNesting = 32

// unmarshal decodes the struct at the start of data, and returns its size. The
// result may point into data. The library trusts a list's declared length and
// any depth of nesting, so both are checked first.
func unmarshal(data []byte, v any) (size int, err error) {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	if err := walk(r, thrift.STRUCT, maxNesting); err != nil {
		return 0, err
	}
	r.ResetBytes(data)
	err = thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

// walk reads past a value.
func walk(r thrift.Reader, t thrift.Type, depth int) (err error) {
	if depth == 0 {
		return errors.New("its metadata is nested too deeply")
	}
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		_, err = r.ReadBytes()
	case thrift.LIST:
		var list thrift.List
		for list, err = r.ReadList(); err == nil && list.Size > 0; list.Size-- {
			err = walk(r, list.Type, depth-1)
		}
	case thrift.STRUCT:
		err = walkFields(r, depth-1)
	default:
		err = fmt.Errorf("its metadata has a value of the unknown type %d", t)
	}
	return err
}

func walkFields(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE {
			continue // the type is the value
		}
		if err := walk(r, field.Type, depth); err != nil {
			return err
		}
	}
}
