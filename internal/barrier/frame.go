package barrier

import (
	"encoding/binary"
	"fmt"
	"time"
)

// A Kind is what a frame is for.
type Kind uint8

// A worker sends Ready, and gets exactly one Answer for it. In between, the
// master may Pull a result that was too large to come with the Ready.
const (
	Ready Kind = iota + 1
	Pull
	Data
	Answer
)

// Flags qualify a frame.
type Flags uint8

// The flags of a frame.
const (
	Halt      Flags = 1 << iota // the result's halt flag
	Inline                      // Ready: the body is the result
	Stateless                   // Ready: the worker may be left behind
	Save                        // Answer: take a checkpoint of this iteration
)

// Has reports whether flag is set.
func (f Flags) Has(flag Flags) bool { return f&flag != 0 }

// When returns f if on is true, and else no flags.
func (f Flags) When(on bool) Flags {
	if on {
		return f
	}
	return 0
}

// A Ticket identifies one Ready: the worker's attempt in the high half, and a
// count in the low. A worker's tickets only ever grow, restarts included.
type Ticket uint64

// Attempt returns the attempt of the worker that drew t.
func (t Ticket) Attempt() int { return int(t >> 32) }

// A Header starts every frame. A result, if there is one, follows it.
type Header struct {
	Kind  Kind
	Flags Flags
	// Generation is the master's attempt. In a Ready it is that of the last
	// Answer, and 0 before the first.
	Generation int
	Ticket     Ticket
	Iteration  int
	// Took is how long the worker spent on the iteration.
	Took time.Duration
}

const (
	version = 1
	// headerSize keeps a body aligned to 8.
	headerSize = 32
)

// Append adds h's bytes to dst.
func (h Header) Append(dst []byte) []byte {
	dst = append(dst, version, byte(h.Kind), byte(h.Flags), 0)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(h.Generation))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(h.Ticket))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(h.Iteration))
	return binary.LittleEndian.AppendUint64(dst, uint64(h.Took))
}

// Parse splits a frame into its header and its body.
func Parse(frame []byte) (Header, []byte, error) {
	if len(frame) < headerSize || frame[0] != version || Kind(frame[1]) < Ready || Kind(frame[1]) > Answer {
		return Header{}, nil, fmt.Errorf("%d bytes arrived that are no frame: a coordinator must deliver frames unchanged", len(frame))
	}
	return Header{
		Kind:       Kind(frame[1]),
		Flags:      Flags(frame[2]),
		Generation: int(binary.LittleEndian.Uint32(frame[4:])),
		Ticket:     Ticket(binary.LittleEndian.Uint64(frame[8:])),
		Iteration:  int(binary.LittleEndian.Uint64(frame[16:])),
		Took:       time.Duration(binary.LittleEndian.Uint64(frame[24:])),
	}, frame[headerSize:], nil
}
