package wasmhost

import (
	"bytes"
	"math"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/serializer"
)

type guestSerializer struct{ in *instance }

func (g guest) serializer(env *plugins.Env) (serializer.Serializer, error) {
	in, _, err := g.start(env, plugins.KindSerializer, nil)
	if err != nil {
		return nil, err
	}
	return guestSerializer{in}, nil
}

func (s guestSerializer) Encode(dst *bytes.Buffer, src []byte) error {
	_, err := s.in.hook(call{hook: hookEncode, in: src, out: s.in.wireOutput(dst)}, 0)
	return err
}

func (s guestSerializer) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	limit = min(limit, math.MaxInt32)
	_, err := s.in.hook(call{hook: hookDecode, in: src, out: output{to: dst, limit: limit}}, limit)
	return err
}
