package znode

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-zookeeper/zk"

	"github.com/guagua-go/guagua/plugins"
)

func TestAddresses(t *testing.T) {
	for servers, want := range map[string]string{
		"a, b:7,":             "a:2181 b:7",
		"::1,[::2],[::3]:7":   "[::1]:2181 [::2]:2181 [::3]:7",
		"":                    "",
		"a:2181/chroot":       "",
		"a/chroot":            "",
		"a:70000":             "",
		":2181":               "",
		"a:2181;b:2181":       "",
		"a b":                 "",
		"zookeeper://a:2181/": "",
	} {
		got, err := Addresses(plugins.Settings{Servers.Key: servers})
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", servers, got, err, want)
		}
	}
}

func TestDataOpensOnlyUnchangedAtItsPathWithItsSecret(t *testing.T) {
	const text = "a model's weights"
	ours, _ := newClient(nil, []byte("one secret"), nil)
	theirs, _ := newClient(nil, []byte("another"), nil)
	sealed := ours.Create("/a", []byte(text)).(*zk.CreateRequest).Data
	if bytes.Contains(sealed, []byte(text)) {
		t.Errorf("%q is not encrypted", sealed)
	}
	opens := func(c *Client, path string, data []byte) bool {
		node, err := c.open(path, bytes.Clone(data), new(zk.Stat), Watch{})
		return err == nil && string(node.Data) == text
	}
	changed := bytes.Clone(sealed)
	changed[len(changed)-1]++
	if !opens(ours, "/a", sealed) || opens(ours, "/b", sealed) || opens(theirs, "/a", sealed) || opens(ours, "/a", changed) || opens(ours, "/a", nil) {
		t.Error("the wrong data opens")
	}
}
