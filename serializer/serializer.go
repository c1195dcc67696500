package serializer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Serializer maps results to the bytes that cross the wire, and back.
//
// In both methods dst is empty on entry and means nothing after an error, and
// src is neither changed nor kept. A Serializer is used by one goroutine at a
// time, and stays usable after an error.
type Serializer interface {
	// Encode writes the wire form of src to dst.
	Encode(dst *bytes.Buffer, src []byte) error

	// Decode undoes Encode; src may be damaged or hostile. It fails with an
	// error wrapping ErrTooLarge as soon as dst would pass limit bytes.
	Decode(dst *bytes.Buffer, src []byte, limit int) error
}

// ErrTooLarge reports output that would pass its size limit.
var ErrTooLarge = errors.New("the result is too large")

// TooLarge returns an error that wraps [ErrTooLarge] and states the limit.
func TooLarge(limit int) error {
	return fmt.Errorf("%w: it passes the limit of %d bytes", ErrTooLarge, limit)
}

// Chain returns a Serializer that encodes through the stages in order and
// decodes through them in reverse. With no stages it is the identity.
//
// The limit of Decode applies to the final result. The forms between stages,
// such as JSON, may be larger: each gets 16 times the limit, plus 64 KiB.
func Chain(stages ...Serializer) Serializer {
	switch len(stages) {
	case 0:
		return identity{}
	case 1:
		return stages[0]
	}
	return &chain{stages: slices.Clone(stages), between: make([]bytes.Buffer, len(stages)-1)}
}

type chain struct {
	stages  []Serializer
	between []bytes.Buffer // between[i] holds the wire form of stages[i]
}

func (c *chain) Encode(dst *bytes.Buffer, src []byte) error {
	for i := range c.between {
		out := &c.between[i]
		out.Reset()
		if err := c.stages[i].Encode(out, src); err != nil {
			return err
		}
		src = out.Bytes()
	}
	return c.stages[len(c.between)].Encode(dst, src)
}

func (c *chain) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	for i := len(c.between); i > 0; i-- {
		out := &c.between[i-1]
		out.Reset()
		err := c.stages[i].Decode(out, src, limitBetween(limit))
		if errors.Is(err, ErrTooLarge) {
			return TooLarge(limit) // name the limit that the user set
		}
		if err != nil {
			return err
		}
		src = out.Bytes()
	}
	return c.stages[0].Decode(dst, src, limit)
}

func limitBetween(limit int) int {
	const factor, slack = 16, 64 << 10
	if limit > (math.MaxInt-slack)/factor {
		return math.MaxInt
	}
	return limit*factor + slack
}

type identity struct{}

func (identity) Encode(dst *bytes.Buffer, src []byte) error {
	dst.Write(src)
	return nil
}

func (identity) Decode(dst *bytes.Buffer, src []byte, limit int) error {
	if len(src) > limit {
		return TooLarge(limit)
	}
	dst.Write(src)
	return nil
}
