// Bench times Guagua beside its peers, and prints the table of
// docs/performance.md. It runs on Linux.
//
// The two sides of a row take turns, so that a change in the machine's speed
// falls on both. Figures are medians over the rounds.
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strconv"
)

var (
	guagua = flag.String("guagua", "bin/guagua", "the command to time")
	data   = flag.String("data", "", "the `folder` of the data sets")
	peers  = flag.String("peers", "", "the `folder` of the peers' scripts; without it, only Guagua is timed")
	python = flag.String("python", "python3", "an interpreter that has the peers' packages")
	rounds = flag.Int("rounds", 5, "how often to run each command")
	only   = flag.String("only", "", "a `pattern` for the rows to measure")
)

// A row compares one figure with a peer's, or with another of ours.
type row struct {
	what, unit string
	ours       figure
	against    string
	theirs     figure
}

// A figure runs something once and returns a measurement. A nil one is not
// available.
type figure func() (float64, error)

// warm measures the second of two runs in a row, for a peer whose script times
// a load that it repeats.
func (f figure) warm() figure {
	if f == nil {
		return nil
	}
	return func() (float64, error) {
		if _, err := f(); err != nil {
			return 0, err
		}
		return f()
	}
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); *data == "" {
		log.Fatal("name the folder of the data sets with -data: see docs/performance.md")
	}
	wanted := regexp.MustCompile(*only)
	rows := slices.DeleteFunc(slices.Concat(training(), loading(), runtime()), func(r row) bool { return !wanted.MatchString(r.what) })

	fmt.Println("| Measure | Guagua | Against | | Ratio |\n|---|---|---|---|---|")
	for _, r := range rows {
		medians, err := measure(r.ours, r.theirs)
		if err != nil {
			log.Fatalf("%s: %v", r.what, err)
		}
		if fmt.Printf("| %s | %v %s |", r.what, rounded(medians[0]), r.unit); r.theirs == nil {
			fmt.Println(" | | |")
		} else {
			fmt.Printf(" %s | %v %s | %.2f |\n", r.against, rounded(medians[1]), r.unit, medians[1]/medians[0])
		}
	}
}

// measure leaves out a first round, which warms the caches.
func measure(figures ...figure) ([]float64, error) {
	figures = slices.DeleteFunc(figures, func(f figure) bool { return f == nil })
	samples := make([][]float64, len(figures))
	for range 1 + *rounds {
		for i, f := range figures {
			value, err := f()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	var medians []float64
	for _, values := range samples {
		medians = append(medians, slices.Sorted(slices.Values(values[1:]))[*rounds/2])
	}
	return medians, nil
}

// rounded keeps three digits.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	return x
}
