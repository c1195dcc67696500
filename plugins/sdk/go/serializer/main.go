// A serializer that adds a checksum to each result.
//
//	make && guagua run ping -D guagua.worker.io.serializer=plugin.wasm
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua"
)

func init() {
	guagua.Register(guagua.Plugin{
		Name:       "my-plugin",
		Summary:    "Adds a checksum to each result.",
		Serializer: func(*guagua.Env) (guagua.Serializer, error) { return checksummed{}, nil },
	})
}

type checksummed struct{}

func checksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

func (checksummed) Encode(dst *bytes.Buffer, src []byte) error {
	dst.Write(src)
	dst.Write(checksum(src))
	return nil
}

func (checksummed) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	switch n := len(src) - crc32.Size; {
	case n > limit:
		return guagua.ErrTooLarge
	case n < 0 || !bytes.Equal(src[n:], checksum(src[:n])):
		return errors.New("a result was damaged on its way")
	default:
		dst.Write(src[:n])
		return nil
	}
}

func main() {} // A guest's main never runs.
