// Package slab carves many blocks of floats from few large allocations.
package slab

import (
	"fmt"
	"sync"

	"github.com/guagua-go/guagua/plugins/input"
)

const (
	firstSlab = 1 << 20 // floats
	alignment = 8       // floats in a cache line
)

// A Carver hands out memory for the numbers in a text of known size. It is
// safe for concurrent use.
type Carver struct {
	mu        sync.Mutex
	allocate  input.Allocator
	free      []float64
	floats    int64 // handed out so far
	bytesLeft int64
}

// New returns a carver for a text of about the given size. With a nil
// allocator it uses ordinary memory.
func New(allocate input.Allocator, bytes int64) *Carver {
	if allocate == nil {
		allocate = func(floats int) ([]float64, error) { return ordinary(floats), nil }
	}
	return &Carver{allocate: allocate, bytesLeft: bytes}
}

// Take returns room for the floats that the next bytes of the text hold.
func (c *Carver) Take(floats, bytes int) ([]float64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytesLeft = max(c.bytesLeft-int64(bytes), 0)
	if floats > len(c.free) {
		size := floats + c.spare(floats, bytes)
		slab, err := c.allocate(size)
		if err != nil {
			return nil, fmt.Errorf("no memory for more rows after %d MB: %w", c.floats*8/1e6, err)
		}
		if len(slab) < size {
			return nil, fmt.Errorf("the allocator gave %d floats where %d were asked for", len(slab), size)
		}
		c.free = slab
	}
	block := c.free[:floats:floats]
	c.free = c.free[min(roundUp(floats, alignment), len(c.free)):]
	c.floats += int64(floats)
	return block, nil
}

// spare returns how much more than one block to allocate: what the rest of
// the text needs if it is as dense as this block's. In case it is not, slabs
// grow no faster than the data does.
func (c *Carver) spare(floats, bytes int) int {
	expected := float64(c.bytesLeft) * float64(roundUp(floats, alignment)) / float64(bytes)
	return int(min(expected*1.01, float64(max(firstSlab, c.floats/2))))
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
