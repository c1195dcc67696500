// This is the guagua command with one more serializer.
//
//	make && ./guagua run ping -D guagua.worker.io.serializer=my-plugin
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/guagua-go/guagua"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

type checksummed struct{}

func (checksummed) Encode(dst *bytes.Buffer, src []byte) error {
	dst.Write(src)
	return binary.Write(dst, binary.LittleEndian, crc32.ChecksumIEEE(src))
}

func (checksummed) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	n := len(src) - crc32.Size
	if n > limit {
		return serializer.TooLarge(limit)
	}
	if n < 0 || crc32.ChecksumIEEE(src[:n]) != binary.LittleEndian.Uint32(src[n:]) {
		return errors.New("a result was damaged on its way")
	}
	dst.Write(src[:n])
	return nil
}

func main() {
	guagua.Main(plugins.Plugin{
		Name:       "my-plugin",
		Summary:    "Adds a checksum to each result.",
		Serializer: func(*plugins.Env) (serializer.Serializer, error) { return checksummed{}, nil },
	})
}
