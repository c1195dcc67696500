package guagua

import (
	"bytes"
	"errors"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// A Serializer maps results to the bytes that cross the wire, and back. In both
// methods dst is empty on entry, and src must not be kept.
type Serializer interface {
	Encode(dst *bytes.Buffer, src []byte) error
	// Decode undoes Encode; src may be damaged. It returns [ErrTooLarge] rather
	// than write more than limit bytes.
	Decode(dst *bytes.Buffer, src []byte, limit int) error
}

// ErrTooLarge reports a result that would pass its size limit.
var ErrTooLarge = errors.New("the result is too large")

func installSerializer(s Serializer, err error) error {
	var dst bytes.Buffer
	deliver := func(err error) (int, error) {
		if err == nil {
			write(host.Out, dst.Bytes())
		}
		return 0, err
	}
	handlers[hookEncode] = func(int) (int, error) {
		dst.Reset()
		return deliver(s.Encode(&dst, read(host.In)))
	}
	handlers[hookDecode] = func(limit int) (int, error) {
		dst.Reset()
		err := s.Decode(&dst, read(host.In), limit)
		if errors.Is(err, ErrTooLarge) {
			// The host refuses this length before it looks for the bytes, and
			// so reports the error that native serializers do.
			host.Write(host.Out, nil, uint32(limit)+1)
		}
		return deliver(err)
	}
	return err
}
