package guagua

import (
	"iter"
	"runtime"
	"unsafe"

	"github.com/guagua-go/guagua/plugins/sdk/go/guagua/internal/host"
)

// A Description is what is true of a table over all workers.
type Description struct {
	Rows     int64     `msgpack:"rows"`
	Features []Feature `msgpack:"features"`
	// Label is the name of the label column.
	Label string `msgpack:"label"`
	// Classes are the distinct values of a Class label, sorted: by value if
	// NumericClasses is set.
	Classes        []string `msgpack:"classes"`
	NumericClasses bool     `msgpack:"numeric_classes"`
}

// A Feature describes one column, in the input's own units.
type Feature struct {
	Name      string  `msgpack:"name"`
	Mean      float64 `msgpack:"mean"`
	Deviation float64 `msgpack:"deviation"`
}

// A Block is a run of rows, never empty.
type Block struct {
	Rows int
	// Features holds the rows one after another.
	Features []float64
	// Labels holds each row's number or the index of its class, or is nil.
	Labels []float64
}

// Blocks yields the worker's rows, as often as it is ranged over. Each block is
// read-only, and valid for its turn of the loop.
func (e *Env) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		var addresses [2]uint32
		for index := uint32(0); ; index++ {
			rows := int(host.Block(index, &addresses))
			if rows == 0 || !yield(Block{rows, floatsAt(addresses[0], rows*len(e.Table.Features)), floatsAt(addresses[1], rows)}) {
				return
			}
		}
	}
}

// floatsAt returns memory that the host got from alloc, or nil for address 0.
func floatsAt(address uint32, n int) []float64 {
	if address == 0 {
		return nil
	}
	return unsafe.Slice((*float64)(unsafe.Add(nil, address)), n)
}

// table keeps the rows from the collector.
var table struct {
	chunks [][]float64
	size   uint64 // of the chunks, in bytes
	limit  uint64 // the size of heap at which to collect
}

//go:wasmexport guagua_alloc
func alloc(size uint32) *float64 {
	chunk := make([]float64, (uint64(size)+7)/8)
	table.chunks, table.size = append(table.chunks, chunk), table.size+uint64(size)
	return unsafe.SliceData(chunk)
}

// collectBesideTable runs the collector as if the table were not on the heap.
// Left alone, it would wait for as much garbage as there are rows.
func collectBesideTable() {
	const slack = 16 << 20
	if table.size < slack {
		return
	}
	if heapSize() > table.limit {
		runtime.GC()
		table.limit = 2*heapSize() - table.size + slack
	}
}

func heapSize() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
