package main

import (
	"testing"

	"github.com/guagua-go/guagua/plugins/plugintest"
)

func TestMedian(t *testing.T) {
	var got bounds
	plugintest.Run(t, plugintest.Job{Algorithm: median, Input: "9\n-1\n2.5\n100\n0\n"}).Decode(t, &got)
	if got.High != 2.5 {
		t.Errorf("got %v, want 2.5", got.High)
	}
}
