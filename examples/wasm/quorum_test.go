package wasm_test

import (
	"testing"

	"github.com/guagua-go/guagua/internal/testenv"
)

// The result counts the workers that were present in iteration 2, in which one of the three is slow.
func TestQuorum(t *testing.T) {
	coordinator := "guagua.coordinator=" + rustMake(t, "quorum")
	for _, c := range []struct{ name, settings, want string }{
		{"enough are present", "-D quorum.percent=66 -D quorum.wait=20ms -D straggler.delay=2s", `{"sum":2}`},
		{"too few are present", "-D quorum.percent=67 -D quorum.wait=20ms -D straggler.delay=300ms", `{"sum":3}`},
		{"the wait is longer", "-D quorum.percent=66 -D quorum.wait=9s -D straggler.delay=300ms", `{"sum":3}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := testenv.Run(t, rustArgs(t, "-w straggler -m running-sum --workers 3 -c 2 "+c.settings, "-D", coordinator)...)
			rustWantJSON(t, r.Result, c.want)
		})
	}
}
