package wasmhost

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/tetratelabs/wazero/api"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

// A block says where an input.Block lies in the guest's memory.
type block struct {
	rows             int
	features, labels uint32
}

// openInput readies the input for a plugin that declares this form of it. For a
// table, it returns the description.
func (in *instance) openInput(form input.Form) (description *input.Description, err error) {
	switch {
	case in.kind == plugins.KindWorker && form == input.AsLines:
		in.lines, err = in.env.Input.Lines()
	case in.kind == plugins.KindWorker && form == input.AsTable:
		return in.loadTable()
	case in.kind == plugins.KindMaster && form == input.AsTable:
		return in.env.Input.Description()
	}
	return nil, err
}

// loadTable has the worker's rows parsed straight into the guest's memory.
func (in *instance) loadTable() (*input.Description, error) {
	alloc := allocator{in, in.export(exportAlloc)}
	table, err := in.env.Input.Table(alloc.floats)
	if err != nil {
		return nil, err
	}
	in.readsTable, in.blocks = true, make([]block, table.Blocks.Len())
	read := table.Blocks.Reader()
	for i := range in.blocks {
		b, err := read(i)
		if err != nil {
			return nil, err
		}
		in.blocks[i].rows = b.Rows
		if in.blocks[i].features, err = alloc.place(b.Features); err != nil {
			return nil, err
		}
		if in.blocks[i].labels, err = alloc.place(b.Labels); err != nil {
			return nil, err
		}
	}
	return &table.Description, nil
}

// An allocator gets memory from guagua_alloc.
type allocator struct {
	in    *instance
	alloc api.Function
}

func (a allocator) floats(n int) ([]float64, error) {
	if n == 0 {
		return nil, nil
	}
	limit := len(a.in.memory.reserved)
	var address int32
	var err error
	if n <= limit/8 {
		address, err = a.in.run(a.alloc, call{}, 8*n)
	}
	if err == nil && address == 0 {
		return nil, fmt.Errorf("the guest has no room for its rows: add workers, or raise %s from %s", memoryLimit.Key, sizeText(limit))
	}
	var floats []float64
	if err == nil {
		floats, err = view[float64](a.in.memory, uint32(address), uint64(n))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", exportAlloc, err)
	}
	return floats, nil
}

// place returns the address of floats in the guest's memory. They need copying
// there only if another plugin loaded the table first.
func (a allocator) place(floats []float64) (uint32, error) {
	if len(floats) == 0 {
		return 0, nil
	}
	address, inside := a.in.memory.addressOf(floats)
	if !inside {
		room, err := a.floats(len(floats))
		if err != nil {
			return 0, err
		}
		copy(room, floats)
		address, _ = a.in.memory.addressOf(room)
	}
	return address, nil
}

func (in *instance) block(a args) {
	in.require(in.readsTable, "a worker that reads a table")
	addresses := array[byte](in, a.uint(1), 8)
	var b block
	if index := a.uint(0); index < uint64(len(in.blocks)) {
		b = in.blocks[index]
	}
	binary.LittleEndian.PutUint32(addresses, b.features)
	binary.LittleEndian.PutUint32(addresses[4:], b.labels)
	a.answer(b.rows)
}

func (in *instance) nextLine(a args) {
	in.require(in.lines != nil, "a worker that reads lines")
	c := &in.call
	line, err := in.lines.Next()
	if err == nil {
		c.in, c.onLine = line, true
		a.answer(len(line))
		return
	}
	c.in, c.onLine = nil, false
	if err != io.EOF {
		in.failCall(err)
	}
	a.answer(-1)
}
