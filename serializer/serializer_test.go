package serializer_test

import (
	"bytes"
	"testing"

	"github.com/guagua-go/guagua/serializer"
	"github.com/guagua-go/guagua/serializer/serializertest"
)

// prefix is a serializer that puts its text in front.
type prefix string

func (p prefix) Encode(dst *bytes.Buffer, src []byte) error {
	dst.WriteString(string(p))
	dst.Write(src)
	return nil
}

func (p prefix) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	return serializer.Chain().Decode(dst, bytes.TrimPrefix(src, []byte(p)), limit)
}

func TestChainConforms(t *testing.T) {
	serializertest.Run(t, serializer.Chain())
	serializertest.Run(t, serializer.Chain(prefix("a"), prefix("b"), prefix("c")))
}

func TestChainEncodesInOrder(t *testing.T) {
	var wire bytes.Buffer
	must(t, serializer.Chain(prefix("a"), prefix("b"), prefix("c")).Encode(&wire, []byte("!")))
	if wire.String() != "cba!" {
		t.Errorf("got %q, want cba!", wire.String())
	}
}

func TestChainBoundsTheFormsBetweenStages(t *testing.T) {
	const limit, between = 10, 16*10 + 64<<10
	roundTrip := func(size int) error {
		var wire, result bytes.Buffer
		chain := serializer.Chain(prefix(make([]byte, size-1)), prefix("b"))
		must(t, chain.Encode(&wire, []byte("!")))
		return chain.Decode(&result, wire.Bytes(), limit)
	}
	must(t, roundTrip(between))
	wantError(t, roundTrip(between+1), "the limit of 10 bytes")
}
