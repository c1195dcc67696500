package wasmhost

import (
	"fmt"
	"unsafe"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

const (
	pageSize     = 64 << 10
	hugePageSize = 2 << 20
	// smallMemory is how much of a memory never gets huge pages, so that a small
	// guest stays small.
	smallMemory = 8 << 20
)

// A memory is a guest's linear memory. It grows inside one reservation of
// addresses, so it never moves, and views of it last until release.
type memory struct {
	reserved []byte
	writable int    // how much of reserved may be touched
	bytes    []byte // what the guest has
	refused  bool   // whether the latest attempt to grow failed
}

// reserveMemory returns a memory of the initial size that can grow to limit.
func reserveMemory(initial, limit int) (*memory, error) {
	if initial > limit {
		return nil, fmt.Errorf("it starts with %s of memory, more than the %s of %s: raise that setting",
			sizeText(initial), sizeText(limit), memoryLimit.Key)
	}
	reserved, err := unix.Mmap(-1, 0, limit, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("reserving %s of addresses: %w: lower %s", sizeText(limit), err, memoryLimit.Key)
	}
	if limit > smallMemory {
		preferHugePages(reserved[smallMemory:])
	}
	m := &memory{reserved: reserved}
	if m.Reallocate(uint64(initial)) == nil {
		m.release()
		return nil, fmt.Errorf("the system cannot supply the %s of memory that it starts with", sizeText(initial))
	}
	return m, nil
}

// Allocate implements experimental.MemoryAllocator.
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate implements experimental.LinearMemory.
func (m *memory) Reallocate(size uint64) []byte {
	if m.refused = size > uint64(len(m.reserved)) || !m.open(int(size)); m.refused {
		return nil
	}
	m.bytes = m.reserved[:size:size]
	return m.bytes
}

// open makes size bytes writable. It keeps ahead of them, because the system
// gives a huge page only where all of it is writable.
func (m *memory) open(size int) bool {
	if min(size+hugePageSize, len(m.reserved)) <= m.writable {
		return true
	}
	end := min(size+2*hugePageSize, len(m.reserved))
	if unix.Mprotect(m.reserved[m.writable:end], unix.PROT_READ|unix.PROT_WRITE) != nil {
		return false
	}
	m.writable = end
	return true
}

// Free implements experimental.LinearMemory. It frees nothing: wazero calls it
// as soon as a guest exits, when the task may still hold a table that lies here.
func (m *memory) Free() {}

func (m *memory) release() {
	_ = unix.Munmap(m.reserved) // fails only for what was never mapped
	*m = memory{}
}

// addressOf returns where floats lie in the memory, if they do.
func (m *memory) addressOf(floats []float64) (address uint32, ok bool) {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(floats))) - uintptr(unsafe.Pointer(unsafe.SliceData(m.bytes)))
	return uint32(offset), offset < uintptr(len(m.bytes))
}

type element interface {
	byte | int32 | float32 | float64
}

// view returns n elements of the memory in place. With none, any address will do.
func view[T element](m *memory, address uint32, n uint64) ([]T, error) {
	size, have := uint64(unsafe.Sizeof(T(0))), uint64(len(m.bytes))
	switch start := uint64(address); {
	case n == 0:
		return nil, nil
	case start > have || n > (have-start)/size:
		return nil, fmt.Errorf("%d values of type %T at address %#x are out of bounds: the memory has %d bytes", n, T(0), address, have)
	case start%size != 0:
		return nil, fmt.Errorf("address %#x is not aligned to %d bytes", address, size)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&m.bytes[address])), n), nil
}
