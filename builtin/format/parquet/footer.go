package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	spec "github.com/parquet-go/parquet-go/format"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// tailSize covers the footer's length and the closing magic.
	tailSize = 8
)

// A footer is the part of Parquet's FileMetaData that reading needs.
type footer struct {
	Schema     []spec.SchemaElement `thrift:"2,required"`
	Rows       int64                `thrift:"3,required"`
	Groups     []rowGroup           `thrift:"4,required"`
	Encryption *struct{}            `thrift:"8,optional"`
}

type rowGroup struct {
	Chunks []struct {
		Meta chunk `thrift:"3,optional"`
	} `thrift:"1,required"`
	Rows int64 `thrift:"3,required"`
}

// A chunk is the pages of one column in one row group.
type chunk struct {
	Codec        spec.CompressionCodec `thrift:"4,required"`
	Size         int64                 `thrift:"7,required"`
	DataAt       int64                 `thrift:"9,required"`
	DictionaryAt int64                 `thrift:"11,optional"`
}

func (c chunk) start() int64 {
	if 0 < c.DictionaryAt && c.DictionaryAt < c.DataAt {
		return c.DictionaryAt
	}
	return c.DataAt
}

var (
	errNoFooter  = errors.New("it does not end with a Parquet footer: it is cut short, still being written, or not Parquet")
	errEncrypted = errors.New("it is encrypted Parquet: write it again without encryption")
)

func readFooter(file *io.SectionReader) (*footer, error) {
	room := file.Size() - int64(len(magic)) - tailSize
	if room < 0 {
		return nil, errNoFooter
	}
	tail := make([]byte, tailSize)
	if err := readAt(file, tail, file.Size()-tailSize); err != nil {
		return nil, damaged("the footer", err)
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	if string(tail[4:]) == encryptedMagic {
		return nil, errEncrypted
	} else if string(tail[4:]) != magic || size > room {
		return nil, errNoFooter
	}
	var f footer
	data := make([]byte, size)
	err := readAt(file, data, file.Size()-tailSize-size)
	if err == nil {
		_, err = unmarshal(data, &f)
	}
	if err != nil {
		return nil, damaged("the footer", err)
	} else if f.Encryption != nil {
		return nil, errEncrypted
	}
	return &f, nil
}

// check makes sure that the row groups agree with the schema and the row count,
// and lie within the file.
func (f *footer) check(leaves int, fileSize int64) error {
	rows := f.Rows
	for i, group := range f.Groups {
		if len(group.Chunks) != leaves {
			return fmt.Errorf("row group %d has %d columns, not %d", i+1, len(group.Chunks), leaves)
		}
		for _, c := range group.Chunks {
			if start := c.Meta.start(); start < 0 || c.Meta.Size < 0 || c.Meta.Size > fileSize-start {
				return fmt.Errorf("row group %d lies outside the file", i+1)
			}
		}
		if group.Rows < 0 || group.Rows > rows {
			return fmt.Errorf("row group %d has %d of the file's %d rows", i+1, group.Rows, f.Rows)
		}
		rows -= group.Rows
	}
	if rows != 0 {
		return fmt.Errorf("the row groups have %d of the file's %d rows", f.Rows-rows, f.Rows)
	}
	return nil
}
