//go:build ignore

// Testreport reads `go test -json`, and prints each package's verdict and the
// output of every test that failed or was skipped.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

func main() {
	type test struct{ Package, Test string }
	output, count := map[test]string{}, map[string]int{}
	for events := json.NewDecoder(os.Stdin); ; {
		var e struct {
			test
			Action, Output string
		}
		if err := events.Decode(&e); err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		switch {
		case e.Test == "":
			if e.Output != "PASS\n" && !strings.HasPrefix(e.Output, "?") {
				fmt.Print(e.Output)
			}
		case e.Action == "output":
			output[e.test] += e.Output
		case e.Action == "fail" || e.Action == "skip":
			fmt.Print(output[e.test])
			fallthrough
		case e.Action == "pass":
			count[e.Action]++
			delete(output, e.test)
		}
	}
	for _, unfinished := range output {
		fmt.Print(unfinished)
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", count["pass"], count["fail"], count["skip"])
}
