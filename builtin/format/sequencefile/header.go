package sequencefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/guagua-go/guagua/builtin/format/internal/codec"
)

const (
	magic = "SEQ"
	// version is what every Hadoop since 2007 writes.
	version = 6
	// A sync marker is escape, in place of a record's length, and then syncSize
	// random bytes that the header gives too.
	escape   = "\xff\xff\xff\xff"
	syncSize = 16
)

type header struct {
	// text turns each value into a line or, with useKeys, each key.
	text    writable
	useKeys bool
	// decompress is nil if nothing is compressed.
	decompress codec.Codec
	inBlocks   bool
	marker     []byte
}

func readHeader(in *source) (h header, err error) {
	start := string(in.bytes(int64(len(magic)) + 1))
	if in.err == nil && !recognise([]byte(start)) {
		return h, errors.New("it does not start as a SequenceFile does: correct its name or guagua.data.format")
	} else if in.err == nil && start[len(magic)] != version {
		return h, fmt.Errorf("it is a SequenceFile of version %d: write it again with a later Hadoop", start[len(magic)])
	}
	keyClass, valueClass, codecClass := string(in.sized()), string(in.sized()), ""
	compressed := in.flag()
	if h.inBlocks = in.flag(); compressed {
		codecClass = string(in.sized())
	} else if h.inBlocks {
		in.fail(damage("it has blocks but no codec"))
	}
	for metadata := 2 * in.int32(); metadata > 0 && in.err == nil; metadata-- {
		in.sized()
	}
	h.marker = append([]byte(escape), in.bytes(syncSize)...)
	if in.err != nil {
		return h, locate("the header", in.err)
	}

	if h.useKeys = valueClass == writables+"NullWritable"; h.useKeys {
		valueClass = keyClass
	}
	if h.text = writableOf(valueClass); h.text == nil {
		return h, fmt.Errorf("it holds the class %.200q: write its values as Text, BytesWritable or one of Hadoop's numbers", valueClass)
	}
	if h.decompress = codecOf(codecClass); compressed && h.decompress == nil {
		return h, fmt.Errorf("it is compressed with %.200q: write it again with another codec, such as SnappyCodec", codecClass)
	}
	return h, nil
}

func codecOf(class string) codec.Codec {
	switch strings.TrimPrefix(class, "org.apache.hadoop.io.compress.") {
	case "DefaultCodec", "DeflateCodec":
		return codec.Zlib
	case "GzipCodec":
		return codec.Gzip
	case "BZip2Codec":
		return codec.Bzip2
	case "ZStandardCodec":
		return codec.Zstd
	case "SnappyCodec":
		return codec.Hadoop(codec.Snappy)
	case "Lz4Codec":
		return codec.Hadoop(codec.LZ4)
	}
	return nil
}
