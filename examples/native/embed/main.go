// Embed trains a model from within a Go program.
//
//	go run ./examples/native/embed examples/data/churn.csv
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/guagua-go/guagua"
)

func main() {
	guagua.ServeTask() // lets each task be a process of this program

	report, err := guagua.Run(context.Background(), guagua.Job{
		Algorithm: "logistic",
		Inputs:    os.Args[1:],
		Settings:  map[string]string{"logistic.l2": "0.01"},
	})
	if err != nil {
		log.Fatal(err)
	}
	var model struct {
		Features []string  `msgpack:"features,omitempty"`
		Weights  []float64 `msgpack:"weights"`
	}
	if err := report.Decode(&model); err != nil {
		log.Fatal(err)
	}
	for i, name := range model.Features {
		fmt.Printf("%s %+.3f\n", name, model.Weights[i])
	}
}
