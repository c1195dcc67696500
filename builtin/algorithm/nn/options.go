package nn

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/vec"
)

const (
	mostUnits      = 1 << 16
	mostParameters = 50_000_000
)

var (
	hiddenKey     = plugins.List("nn.hidden", "128", "The number of units in each hidden layer, such as 128,64.").Obeying(checkWidths)
	activationKey = plugins.Text("nn.activation", "relu", "The function that follows each hidden layer.", "relu", "tanh", "sigmoid")
	optimiserKey  = plugins.Text("nn.optimizer", "adam", "adam takes a step for each mini-batch; the others for each pass over all rows.",
		"adam", "rprop", "lbfgs").Also("nn.optimiser")
	l2Key        = plugins.Float("nn.l2", -1, "The L2 penalty on the weights; -1 chooses it from the size of the table.").AtLeast("-1").AtMost("1e6")
	rateKey      = plugins.Float("nn.rate", 0, "The first step size of adam and rprop; 0 chooses it from the layers' widths.").AtLeast("0").AtMost("100")
	batchKey     = plugins.Int("nn.batch", 0, "The rows in a mini-batch, over all workers; 0 chooses it from the number of rows.").AtLeast("0")
	toleranceKey = plugins.Float("nn.tolerance", 1e-3, "A round of training has stalled if it lowers the objective by less than this share.").AtLeast("0")
	seedKey      = plugins.Int("nn.seed", 0, "Seeds the first weights and the order of the rows.")
)

var activations = map[string]vec.Activation{"relu": vec.ReLU, "tanh": vec.Tanh, "sigmoid": vec.Sigmoid}

// A plan is a job's options with the choices made that they leave open. It is
// the same in every task.
type plan struct {
	network
	data                *input.Description
	l2, rate, tolerance float64
	// batches is how many make up an epoch.
	batches int
	seeds   [2]int64
}

func newPlan(env *plugins.Env, data *input.Description) (*plan, error) {
	if len(data.Classes) == 1 {
		return nil, fmt.Errorf("the label, column %s, is always %.100s: choose another with --label", data.Label, data.Classes[0])
	}
	hidden, err := parseWidths(hiddenKey.Get(env.Settings))
	if err != nil {
		return nil, err
	}
	widths := slices.Concat([]int{data.Width()}, hidden, []int{max(1, len(data.Classes))})
	p := &plan{
		network: newNetwork(widths, activations[activationKey.Get(env.Settings)]), data: data,
		l2: l2Key.Get(env.Settings), tolerance: toleranceKey.Get(env.Settings),
		seeds: [2]int64{env.Seed, int64(seedKey.Get(env.Settings))},
	}
	if p.size > mostParameters {
		return nil, fmt.Errorf("the network would have %d parameters, and the most is %d: make %s smaller", p.size, mostParameters, hiddenKey.Key)
	}
	rows := float64(data.Rows)
	if p.l2 < 0 {
		// The more features there are, the more ways to learn the noise in few rows.
		p.l2 = min(float64(min(data.Width(), 32))/4/rows, 0.02)
		if p.activation == vec.Sigmoid {
			p.l2 /= 4 // it needs weights twice as large as tanh does
		}
	}
	// A unit's sum moves by the rate times about the root of its number of inputs.
	mostInputs := max(100, slices.Max(widths[:len(widths)-1]))
	p.rate = cmp.Or(rateKey.Get(env.Settings), 0.1/math.Sqrt(float64(mostInputs)))
	// Below a few hundred rows, a step's time goes on moving the parameters.
	batch := cmp.Or(float64(batchKey.Get(env.Settings)), max(64, min(rows/16, 256), min(math.Sqrt(rows), 4096)))
	p.batches = int(math.Ceil(rows / batch))
	return p, nil
}

func checkWidths(texts []string) error {
	_, err := parseWidths(texts)
	return err
}

func parseWidths(texts []string) ([]int, error) {
	var widths []int
	for _, text := range texts {
		units, err := strconv.Atoi(text)
		if err != nil || units < 1 || units > mostUnits {
			return nil, fmt.Errorf("%q is not a number of units from 1 to %d: write layers as in 128,64", text, mostUnits)
		}
		widths = append(widths, units)
	}
	return widths, nil
}

// random returns a generator that depends on the seeds, a task and a number.
func (p *plan) random(task, number int) *rand.Rand {
	var key [32]byte
	for i, word := range []int64{p.seeds[0], p.seeds[1], int64(task), int64(number)} {
		binary.LittleEndian.PutUint64(key[8*i:], uint64(word))
	}
	return rand.New(rand.NewChaCha8(key))
}
