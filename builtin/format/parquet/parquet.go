// Package parquet is the format of Apache Parquet's flat tables.
//
// It takes the metadata's types from parquet-go but decodes pages itself. That
// library's top package slows the start of every process, and its decoders
// allocate whatever a page declares.
package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input/format"
)

// Plugin is the parquet format.
var Plugin = plugins.Plugin{
	Name:    "parquet",
	Summary: "Reads Apache Parquet by row group, and only the columns that are needed.",
	Format: func(plugins.Settings) (format.Format, error) {
		return format.Format{Extensions: []string{".parquet", ".parq", ".pq"}, Recognise: recognise, Columnar: open}, nil
	},
}

// recognise wants binary data after the magic, as a text header may start PAR1 too.
func recognise(head []byte) bool {
	return bytes.HasPrefix(head, []byte(magic)) && bytes.IndexByte(head, 0) >= 0
}

type table struct {
	file   *io.SectionReader
	fields []field
	groups []rowGroup
}

func open(file *io.SectionReader) (format.Table, error) {
	footer, err := readFooter(file)
	if err != nil {
		return nil, err
	}
	fields, leaves, err := topFields(footer.Schema)
	if err == nil {
		err = footer.check(leaves, file.Size())
	}
	if err != nil {
		return nil, damaged("the footer", err)
	}
	return &table{file, fields, footer.Groups}, nil
}

func (t *table) Columns() []format.Column {
	columns := make([]format.Column, len(t.fields))
	for i, f := range t.fields {
		columns[i] = format.Column{Name: f.name, Numeric: f.kind.numbers != nil}
	}
	return columns
}

func (t *table) Groups() []format.Group {
	groups := make([]format.Group, len(t.groups))
	for i, group := range t.groups {
		groups[i].Rows = group.Rows
		for _, chunk := range group.Chunks {
			groups[i].Bytes += chunk.Meta.Size
		}
	}
	return groups
}

func (t *table) Read(group, column int) (format.ColumnReader, error) {
	f := t.fields[column]
	if f.refusal != nil {
		return nil, fmt.Errorf("%w, or leave it out with --ignore", f.refusal)
	}
	chunk := t.groups[group].Chunks[f.leaf].Meta
	decompress, err := codecOf(chunk.Codec)
	if err != nil {
		return nil, err
	}
	pages := pages{file: t.file, next: chunk.start(), end: chunk.start() + chunk.Size, decompress: decompress}
	return &reader{field: f, group: group, pages: pages, unread: t.groups[group].Rows}, nil
}

// A readError comes from the store, and says nothing of the file's health.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

func readAt(file io.ReaderAt, buffer []byte, offset int64) error {
	if n, err := file.ReadAt(buffer, offset); n < len(buffer) {
		return readError{err}
	}
	return nil
}

func damaged(place string, err error) error {
	if errors.As(err, new(readError)) {
		return fmt.Errorf("reading %s: %w", place, err)
	}
	return fmt.Errorf("%s is damaged (%w): copy or write the file again", place, err)
}
