package guagua

import (
	"unsafe"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/msgpack"
)

// A Step is a task's place in the loop. Use it only in the call that was given it.
type Step struct {
	Task
	// Iteration counts from 1. Outside an iteration it is the last completed.
	Iteration int
	// Master is the latest master result, empty before the first.
	Master Result
	// Result is this task's own.
	Result Draft
}

// SetHalt sets the halt flag of this task's result. The master's ends the job;
// a worker's is a vote to.
func (*Step) SetHalt(halt bool) { host.SetHalt(halt) }

// A Result is what one task computed. It stays in the host until it is read.
type Result struct{ slot host.Slot }

// A Draft is a result that may be replaced.
type Draft struct{ Result }

// Readable is a [Result] or a [Draft].
type Readable interface{ Bytes() []byte }

// Bytes returns the encoded result, which is valid until it is read again.
func (r Result) Bytes() []byte { return read(r.slot) }

// Len returns the size of the encoded result, without reading it.
func (r Result) Len() int { return int(host.Read(r.slot, nil, 0)) }

// Halted returns the result's halt flag.
func (r Result) Halted() bool { return host.Halted(r.slot) }

// SetBytes replaces the encoded result, and leaves its halt flag.
func (d Draft) SetBytes(data []byte) { write(d.slot, data) }

// Read decodes a result, as [Unmarshal] does.
func Read[T any](result Readable) (T, error) { return Unmarshal[T](result.Bytes()) }

// Write replaces a result with value, as [Marshal] encodes it, and leaves its
// halt flag.
func Write(draft Draft, value any) error {
	return during("writing its result", encodeTo(draft.slot, value))
}

// Marshal encodes a value as a result.
//
//   - A struct becomes a map of its exported fields, which take the tags
//     `msgpack:"name"`, `msgpack:"name,omitempty"` and `msgpack:"-"`.
//   - Slices and arrays of float64, float32, int64, int32 and bytes are copied
//     in bulk. Others, []int among them, go element by element.
//   - A map is sorted by its keys, which are strings or integers.
func Marshal(value any) ([]byte, error) { return msgpack.Encode(nil, value) }

// Unmarshal decodes a result into new memory. No bytes, or nil, give the zero T.
//
//   - Keys that a struct lacks are skipped, but a map that has keys and none of
//     the struct's is an error. So is one that both has a key that the struct
//     lacks and lacks a field that is not omitempty.
//   - A number goes into any type that can hold it, and an array into any slice
//     that takes its elements.
func Unmarshal[T any](data []byte) (value T, err error) {
	if len(data) > 0 {
		err = msgpack.Decode(data, &value)
	}
	return value, err
}

// buffers holds the guest's copy of each slot. That of Out serves for encoding.
var buffers [host.Worker + 1][]byte

// read returns a slot's bytes, which are valid until it is read again.
func read(slot host.Slot) []byte {
	for {
		buffer := buffers[slot]
		n := int(host.Read(slot, unsafe.SliceData(buffer), uint32(len(buffer))))
		if n <= len(buffer) {
			return buffer[:n]
		}
		buffers[slot] = make([]byte, n+n/4)
	}
}

func write(slot host.Slot, data []byte) { host.Write(slot, unsafe.SliceData(data), uint32(len(data))) }

func encodeTo(slot host.Slot, value any) (err error) {
	if buffers[host.Out], err = msgpack.Encode(buffers[host.Out], value); err == nil {
		write(slot, buffers[host.Out])
	}
	return err
}
