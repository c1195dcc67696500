package znode

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins"
)

// The keys of Java's Guagua that concern ZooKeeper.
var (
	Servers = plugins.List("guagua.zk.servers", "", "The ZooKeeper servers, each as host or host:port. The port defaults to 2181.")
	// The protocol counts the timeout in 32 bits, and the library doubles it.
	sessionTimeout = plugins.Duration("guagua.zk.session.timeout", "300000",
		"How long ZooKeeper may be out of reach. It is also a leader's lease, within the bounds that the server sets.").AtLeast("100ms").AtMost("24h")
	maxAttempts = plugins.Int("guagua.zk.max.attempt", 5, "How many times a request to ZooKeeper is tried, even if that outlasts the session timeout.").
			AtLeast("1").Also("guagua.zk.max.attempts")
	retryWait = plugins.Duration("guagua.zk.retry.wait.mills", "1000", "The pause between those tries.").
			AtLeast("1ms").Also("guagua.zk.retry.wait.millis")
	cleanUp   = plugins.Bool("guagua.zk.cleanup.enable", true, "Whether the job's znodes are removed when it ends.")
	heartbeat = plugins.Bool("guagua.zk.heartbeat.enabled", false, "Either value gives heartbeats: the client always sends three in each session timeout.")
)

// Options are the settings that a Client reads.
var Options = []plugins.Option{Servers, sessionTimeout, maxAttempts, retryWait, cleanUp, heartbeat}

const defaultPort = "2181"

// Addresses returns the servers that the settings name, each as host:port.
func Addresses(values plugins.Settings) ([]string, error) {
	servers := Servers.Get(values)
	if len(servers) == 0 {
		return nil, errors.New("no ZooKeeper server is named: add -z HOST[:PORT]")
	}
	for i, server := range servers {
		host, port, err := net.SplitHostPort(server)
		if err != nil {
			host, port = strings.Trim(server, "[]"), defaultPort
		}
		_, badPort := strconv.ParseUint(port, 10, 16)
		_, badIP := netip.ParseAddr(host)
		if badPort != nil || host == "" || badIP != nil && strings.ContainsAny(host, ":/; ") {
			return nil, fmt.Errorf("%s: %q is no server: write host or host:port, with commas between servers and no path", Servers.Key, server)
		}
		servers[i] = net.JoinHostPort(host, port)
	}
	return servers, nil
}
