// Guagua runs iterative master/worker jobs.
package main

import "github.com/guagua-go/guagua"

func main() { guagua.Main() }
