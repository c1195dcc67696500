// Package sequencefile is the format of Hadoop's SequenceFiles. Each record's
// value becomes a line of text.
package sequencefile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input/format"
)

// Plugin is the sequencefile format.
var Plugin = plugins.Plugin{
	Name:    "sequencefile",
	Summary: "Reads the values of a Hadoop SequenceFile as lines of text.",
	Format: func(plugins.Settings) (format.Format, error) {
		return format.Format{Extensions: []string{".seq"}, Recognise: recognise, Records: open}, nil
	},
}

// recognise takes the older versions too, so that they are refused by name.
func recognise(head []byte) bool {
	return len(head) > len(magic) && bytes.HasPrefix(head, []byte(magic)) && head[len(magic)] <= version
}

// open reads the stretches that start in [from, to). The first stretch starts at
// byte 0, and each of the others at a sync marker.
func open(file *io.SectionReader, from, to int64) (format.RecordReader, error) {
	in := newSource(file)
	h, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	r := &reader{header: h, in: in, to: to}
	if from > 0 {
		in.seek(max(from, in.at))
		if err := in.find(h.marker, to); err != nil {
			return nil, fmt.Errorf("looking for a sync marker from byte %d: %w", from, err)
		}
	}
	r.done = from > 0 && in.at >= to || from >= to
	return r.next, nil
}
