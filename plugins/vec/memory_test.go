package vec

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	fenceSize = 1 << 18
	guardByte = 0xa5
)

// A fence is memory between two pages that fault when touched.
type fence []byte

func newFence(t *testing.T) fence {
	page := os.Getpagesize()
	all, err := unix.Mmap(-1, 0, fenceSize+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Munmap(all) })
	inside := all[page:][:fenceSize]
	if err := unix.Mprotect(inside, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return inside
}

// A layout decides where the arguments of one call lie.
type layout struct {
	fences []fence            // one for each argument; without any, arguments stay on the heap
	offset func(size int) int // of an argument within its fence
	guards [][]byte
}

func atStart(int) int    { return 0 }
func atEnd(size int) int { return fenceSize - size }

// place copies values into the next fence, with guard bytes on both sides.
func place[T any](l *layout, values []T) []T {
	if l.fences == nil {
		return slices.Clone(values)
	}
	const guardSize = 512
	f, size := l.fences[0], len(values)*int(unsafe.Sizeof(values[0]))
	start := l.offset(size)
	l.fences = l.fences[1:]
	for _, guard := range [][]byte{f[max(start-guardSize, 0):start], f[start+size : min(start+size+guardSize, fenceSize)]} {
		copy(guard, bytes.Repeat([]byte{guardByte}, guardSize))
		l.guards = append(l.guards, guard)
	}
	placed := unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(&f[0]), start)), len(values))
	copy(placed, values)
	return placed
}

func (l *layout) guardsIntact() bool {
	return !slices.ContainsFunc(l.guards, func(guard []byte) bool {
		return bytes.Count(guard, []byte{guardByte}) != len(guard)
	})
}
