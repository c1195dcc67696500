// Package join is the launcher that runs workers on the hosts that join a job,
// and the agent that each of those hosts runs.
//
// The supervisor listens on one port, and the master is its child. An agent
// connects to that port, starts workers as its own children, and relays what
// they and the supervisor have to say to each other. Workers dial the same
// port, and the supervisor hands their sockets to the master, so results go
// straight from task to task.
package join

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins"
)

const defaultPort = "7482"

var (
	hosts     = plugins.Int("guagua.join.hosts", 1, "How many hosts share the workers. Any more that join are spares.").AtLeast("1").AtMost("4096")
	bind      = plugins.Text("guagua.join.bind", ":"+defaultPort, "The address to listen on. Without a host it means every interface, and port 0 means any that is free.")
	advertise = plugins.Text("guagua.join.advertise", "", "The address that hosts are told to join. Empty means the bound one, or else this machine's name.")
	silence   = plugins.Duration("guagua.join.silence", "30s", "How long a host or the supervisor may be out of reach before it counts as lost.").
			AtLeast("1s").AtMost("1h")

	// Timeout is the one option that an Agent reads too.
	Timeout = plugins.Duration("guagua.join.timeout", "5m", "How long a job waits for a host or its replacement, and a host for the job.").AtLeast("1ms")
)

// Plugin is the join launcher.
var Plugin = plugins.Plugin{
	Name:     "join",
	Summary:  "Runs the master on this machine, and the workers on hosts that run `guagua join`.",
	Options:  []plugins.Option{hosts, bind, advertise, Timeout, silence},
	Launcher: newLauncher,
	Workers:  hosts.Get,
}

// ParseAddress checks the address of a job, and supplies the default port.
func ParseAddress(address string) (string, error) { return withPort(address, defaultPort) }

// withPort returns address as HOST:PORT.
func withPort(address, fallback string) (string, error) {
	address = strings.TrimSpace(address)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), fallback
	}
	_, badPort := strconv.ParseUint(port, 10, 16)
	_, badIP := netip.ParseAddr(host)
	if address == "" || badPort != nil || badIP != nil && (strings.ContainsAny(host, ":/@ ") || isNumber(host)) {
		return "", fmt.Errorf("%q is not an address: write HOST, HOST:PORT or :PORT", address)
	}
	return net.JoinHostPort(host, port), nil
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// listen opens the job's port, and returns the address to advertise.
func listen(settings plugins.Settings) (net.Listener, string, error) {
	address, err := ParseAddress(bind.Get(settings))
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", bind.Key, err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", fmt.Errorf("%w: set %s to a free port of this machine", err, bind.Key)
	}
	if address, err = advertised(advertise.Get(settings), listener.Addr().(*net.TCPAddr)); err != nil {
		_ = listener.Close()
		return nil, "", fmt.Errorf("%s: %w", advertise.Key, err)
	}
	return listener, address, nil
}

func advertised(given string, bound *net.TCPAddr) (address string, err error) {
	if given == "" && !bound.IP.IsUnspecified() {
		return bound.String(), nil
	}
	if given == "" {
		if given, err = os.Hostname(); err != nil {
			return "", err
		}
	}
	return withPort(given, strconv.Itoa(bound.Port))
}
