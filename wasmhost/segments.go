package wasmhost

import "encoding/binary"

// A dataLayout is what scan learns of a module's data section.
type dataLayout struct {
	start, content, end int // offsets in the module
	segments            int
	extent              int // the address after the last byte that it sets
	// fixed says that the code may refer to segments, or that some have no plain address.
	fixed bool
}

func (d *dataLayout) add(address int, data []byte) {
	d.segments++
	d.extent = max(d.extent, address+len(data))
	d.fixed = d.fixed || address == noAddress
}

// join returns a module equivalent to code, with one data segment if it had many
// close together. Go's linker writes tens of thousands, and decoding them would be
// a large part of each task's start.
func (d dataLayout) join(code []byte) []byte {
	const few, sparse = 100, 4
	if d.fixed || d.segments <= few || d.extent > sparse*(d.end-d.content) {
		return code
	}
	oneSegmentAtZero := []byte{1, 0, opI32Const, 0, opEnd}
	head := binary.AppendUvarint(oneSegmentAtZero, uint64(d.extent))
	head = append(binary.AppendUvarint([]byte{dataSection}, uint64(len(head)+d.extent)), head...)

	joined := make([]byte, d.start+len(head)+d.extent+len(code)-d.end)
	copy(joined, code[:d.start])
	copy(joined[d.start:], head)
	image := joined[d.start+len(head):]
	s := scanner{code: code, at: d.content, end: d.end}
	for range s.number() {
		address, data := s.dataSegment()
		copy(image[address:], data)
	}
	copy(image[d.extent:], code[d.end:])
	return joined
}
