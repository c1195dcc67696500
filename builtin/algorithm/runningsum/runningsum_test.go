package runningsum

import (
	"strings"
	"testing"

	"github.com/guagua-go/guagua/plugins/plugintest"
)

func TestTheAnswersOfJavasExample(t *testing.T) {
	for _, test := range []struct{ workers, limit, iterations, sum int }{
		{2, 10, 10, 15345}, {2, 50, 17, 1966065}, {1, 50, 50, 750},
	} {
		var got result
		report := plugintest.Run(t, plugintest.Job{Algorithm: Plugin, Input: "1\n2\n3\n2\n3\n4", Workers: test.workers, Iterations: test.limit})
		if report.Decode(t, &got); got.Sum != int64(test.sum) || report.Iterations != test.iterations {
			t.Errorf("%+v: got %d after %d iterations", test, got.Sum, report.Iterations)
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	_, err := plugintest.Try(t, plugintest.Job{Algorithm: Plugin, Input: "-1", Iterations: 100})
	if err == nil || !strings.Contains(err.Error(), "64 bits") {
		t.Errorf("got %v", err)
	}
}
