package nn

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1") // unless the command line gives another
	m.Run()
}

// onDisk are blocks that count their reads, and reuse a reader's memory.
type onDisk struct {
	input.InMemory
	reads int
}

func (d *onDisk) Reader() input.Reader {
	var block input.Block
	return func(i int) (input.Block, error) {
		d.reads++
		clear(block.Labels)
		block = d.InMemory[i]
		block.Labels = slices.Clone(block.Labels)
		return block, nil
	}
}

// numbered returns blocks of rows whose feature, label and weight are their
// numbers from 1, and a list of those.
func numbered(sizes []int) (blocks *onDisk, numbers []float64) {
	blocks = new(onDisk)
	for _, size := range sizes {
		for range size {
			numbers = append(numbers, float64(len(numbers)+1))
		}
		last := numbers[len(numbers)-size:]
		blocks.InMemory = append(blocks.InMemory, input.Block{Rows: size, Features: last, Labels: last, Weights: last})
	}
	return blocks, numbers
}

func samplerOf(blocks input.Blocks, batches, budget, leastPieces int) *sampler {
	return newSampler(&plan{network: newNetwork([]int{1, 1}, vec.ReLU), batches: batches}, 1, blocks, budget, leastPieces)
}

func numbersIn(t rapid.TB, s *sampler, batch int) (numbers []float64) {
	err := s.batch(batch, func(r rows) error {
		for i, number := range widen(r.features) {
			if r.targets[i] != (target{number, number}) {
				t.Fatalf("the rows have come apart: %v", r)
			}
			numbers = append(numbers, number)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return numbers
}

func TestAnEpochTakesEachRowOnceInFewReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks, want := numbered(rapid.SliceOfN(rapid.IntRange(1, 30), 0, 40).Draw(t, "blocks"))
		batches, budget := rapid.IntRange(1, 50).Draw(t, "batches"), rapid.IntRange(50, 5000).Draw(t, "budget")
		leastPieces, mostReads := rapid.SampledFrom([]int{0, 3, 100}).Draw(t, "pieces"), mostCuts*blocks.Len()
		if leastPieces == 0 {
			mostReads = blocks.Len()
		}
		s := samplerOf(blocks, batches, budget, leastPieces)
		for epoch := range 2 {
			var got []float64
			for batch := epoch * batches; batch < (epoch+1)*batches; batch++ {
				numbers := numbersIn(t, s, batch)
				if afresh := numbersIn(t, samplerOf(blocks.InMemory, batches, budget, leastPieces), batch); !slices.Equal(numbers, afresh) {
					t.Fatalf("batch %d is %v, but %v after a restart", batch, numbers, afresh)
				}
				got = append(got, numbers...)
			}
			if slices.Sort(got); !slices.Equal(got, want) || blocks.reads > (epoch+1)*mostReads {
				t.Fatalf("epoch %d has the rows %v, after %d reads", epoch, got, blocks.reads)
			}
		}
	})
}

func TestBatchesOfASortedFileAreMixed(t *testing.T) {
	const batches, classes = 100, 10
	blocks, numbers := numbered(slices.Repeat([]int{1000}, 50)) // so a window has room for five
	s := samplerOf(blocks, batches, 100_000, 4*classes)
	for batch := range batches {
		var counts [classes]float64
		for _, number := range numbersIn(t, s, batch) {
			counts[int(number-1)*classes/len(numbers)]++
		}
		if slices.ContainsFunc(counts[:], func(n float64) bool { return n < 20 || n > 100 }) {
			t.Fatalf("batch %d has %v of each class, want about 50", batch, counts)
		}
	}
	if held := len(s.shuffled.targets); held > len(numbers)/8 {
		t.Errorf("it holds %d rows at once", held)
	}
	if slices.Equal(numbersIn(t, s, 0), numbersIn(t, s, batches)) {
		t.Error("the second epoch begins as the first did")
	}
}
