package ping

import (
	"testing"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/plugintest"
)

func TestTheSumIsWorkersTimesIterations(t *testing.T) {
	var got result
	job := plugintest.Job{Algorithm: Plugin, Workers: 3, Iterations: 7, Settings: plugins.Settings{"ping.floats": "1001", "ping.delay": "1us"}}
	if plugintest.Run(t, job).Decode(t, &got); got.Sum != 21 {
		t.Errorf("got %v, want 21", got.Sum)
	}
}
