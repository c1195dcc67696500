package wasm_test

import (
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// With a total of 15 and two workers, the sum of iteration n is 15 x (2^n - 1).
func TestRunningSum(t *testing.T) {
	module, numbers := testenv.Make(t, "running-sum"), testenv.File(t, "numbers.txt", "1\n2\n\n 3 \r\n4\n5")
	for want, args := range map[string][]string{
		"15345":   {module, "-c", "10"},
		"1966065": {module, "-c", "50"},
		"105":     {"-w", module, "-m", "running-sum", "-c", "3"},
		"225":     {"-w", "running-sum", "-m", module, "-c", "4"},
	} {
		r := testenv.Run(t, append(args, "-i", numbers, "--workers", "2")...)
		goExpect(t, "the result", string(r.Result), `^{"sum":`+want+`}$`)
	}
	r := testenv.Try(t, module, "-i", testenv.File(t, "bad.txt", "1\n\nthree\n4\n"))
	goExpect(t, "the error", r.Error, `bad.txt line 3: this is not a whole number`)
}
