package wasm_test

import (
	"strings"
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// With two workers and a total of 15, the sum after n iterations is 15 × (2ⁿ - 1).
func TestZig(t *testing.T) {
	zig := testenv.Make(t, "zig", "zig")
	numbers := testenv.File(t, "numbers.txt", "1\n2\n\n 3\r\n-300\n309")
	for _, pair := range [][2]string{{zig, zig}, {zig, "running-sum"}, {"running-sum", zig}} {
		r := testenv.Run(t, "-w", pair[0], "-m", pair[1], "-i", numbers, "--workers", "2")
		if string(r.Result) != `{"sum":1966065}` || r.Iterations != 17 || !r.Halted {
			t.Errorf("%v gave %s after %d iterations, and halted is %v", pair, r.Result, r.Iterations, r.Halted)
		}
	}

	r := testenv.Try(t, zig, "-i", testenv.File(t, "bad.txt", "1\ntwo\n"))
	if want := "bad.txt line 2: the line is not a 64-bit integer"; !strings.Contains(r.Error, want) {
		t.Errorf("the error is %q, want %q", r.Error, want)
	}
}
