package slab

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// ordinary returns at least the given number of floats. A large slab is made
// of whole huge pages, which take far fewer faults to fill.
func ordinary(floats int) []float64 {
	if floats*8 < hugePage {
		return make([]float64, floats)
	}
	size := roundUp(floats*8, hugePage)
	memory := make([]byte, size+hugePage) // the excess is never touched
	skip := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
	memory = memory[skip:][:size]
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // small pages work too
	return unsafe.Slice((*float64)(unsafe.Pointer(&memory[0])), size/8)
}
