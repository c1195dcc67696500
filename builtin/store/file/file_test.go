package file

import (
	"strings"
	"testing"

	"github.com/guagua-go/guagua/plugins/store/storetest"
)

func TestConforms(t *testing.T) { storetest.Run(t, urls{}, "file://"+t.TempDir()) }

func TestAHostIsRefused(t *testing.T) {
	if _, err := (urls{}).Stat("file://tmp/x"); err == nil || !strings.Contains(err.Error(), "three slashes") {
		t.Errorf("got %v", err)
	}
}
