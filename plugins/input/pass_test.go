package input

import (
	"errors"
	"io"
	"slices"
	"testing"
)

// failing are blocks of which one cannot be read.
type failing struct {
	InMemory
	at int
}

func (f failing) Reader() Reader {
	return func(i int) (Block, error) {
		if i == f.at {
			return Block{}, io.ErrUnexpectedEOF
		}
		return f.InMemory[i], nil
	}
}

func TestAPassMergesTheSamePartsInOrderOnAnyThreads(t *testing.T) {
	for threads := 1; threads <= 5; threads++ {
		for _, broken := range []int{-1, 0, 5, 9} {
			var merged [][]int
			pass := NewPass(failing{make(InMemory, 10), broken}, 4, threads, func() *[]int { return new([]int) })
			err := pass.Run(
				func(sum *[]int, i int, _ Block) { *sum = append(*sum, i) },
				func(sum *[]int) { merged, *sum = append(merged, *sum), nil },
			)
			want := [][]int{{0, 1}, {2, 3, 4}, {5, 6}, {7, 8, 9}}
			if errors.Is(err, io.ErrUnexpectedEOF) != (broken >= 0) || err == nil && !slices.EqualFunc(merged, want, slices.Equal) {
				t.Errorf("%d threads, block %d broken: merged %v, with error %v", threads, broken, merged, err)
			}
		}
	}
}
