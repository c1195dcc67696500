package hdfs

import (
	"fmt"
	"io/fs"
	"net"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/guagua-go/guagua/builtin/store/internal/remote"
	"github.com/guagua-go/guagua/plugins/store"
)

const (
	defaultPort = "8020"
	retryPause  = 200 * time.Millisecond
)

// A cluster is the NameNodes of one name space.
type cluster struct {
	client    *hdfs.Client
	nameNodes []string
	timeout   time.Duration
	defaults  hdfs.ServerDefaults
}

// connect fails at once if no NameNode listens.
func (f *fileSystem) connect(host string) (_ *cluster, err error) {
	c := &cluster{timeout: f.timeout}
	if c.nameNodes, err = f.nameNodes(host); err != nil {
		return nil, err
	}
	c.client, err = hdfs.NewClient(hdfs.ClientOptions{
		Addresses:           c.nameNodes,
		User:                f.user,
		UseDatanodeHostname: f.site.Get("dfs.client.use.datanode.hostname") == "true",
		NamenodeDialFunc:    remote.Impatient(f.timeout),
		DatanodeDialFunc:    remote.Impatient(f.timeout),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.unreachable(host, c.nameNodes), err)
	}
	runtime.AddCleanup(c, func(client *hdfs.Client) { go client.Close() }, c.client)

	greet := func() (err error) {
		c.defaults, err = c.client.ServerDefaults()
		return err
	}
	if len(c.nameNodes) > 1 {
		return c, c.call(greet)
	} else if err = greet(); err != nil && strings.Contains(err.Error(), "StandbyException") {
		return nil, fmt.Errorf("the NameNode at %s is a standby: write its name service in place of the host, and set HADOOP_CONF_DIR", host)
	} else if err != nil {
		return nil, c.unanswered(err)
	}
	return c, nil
}

// nameNodes returns the addresses that the host in a URL stands for.
func (f *fileSystem) nameNodes(host string) ([]string, error) {
	const prefix = "dfs.namenode.rpc-address."
	var addresses []string
	for _, id := range f.site.List("dfs.ha.namenodes." + host) {
		address := f.site.Get(prefix + host + "." + id)
		if address == "" {
			return nil, fmt.Errorf("the settings in %s lack %s%s.%s", f.site.Dir, prefix, host, id)
		}
		addresses = append(addresses, withPort(address))
	}
	if addresses != nil {
		return addresses, nil
	} else if address := f.site.Get(prefix + host); address != "" {
		host = address
	}
	return []string{withPort(host)}, nil
}

func withPort(address string) string {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return address + ":" + defaultPort
	}
	return address
}

// unreachable allows for a host without a port being meant as a name service.
func (f *fileSystem) unreachable(host string, nameNodes []string) string {
	text := "cannot reach a NameNode at " + strings.Join(nameNodes, " or ")
	if nameNodes[0] != host+":"+defaultPort {
		return text
	}
	if services := f.site.List("dfs.nameservices"); len(services) > 0 {
		return fmt.Sprintf("%s is not a name service (%s has %s), and %s", host, f.site.Dir, strings.Join(services, ", "), text)
	}
	return fmt.Sprintf("%s (if %s is a name service, set HADOOP_CONF_DIR to its settings)", text, host)
}

// call repeats a request until a NameNode answers it. After each failure the
// client turns to the next one.
func (c *cluster) call(request func() error) error {
	deadline := time.Now().Add(c.timeout)
	for tries := 1; ; tries++ {
		err := store.Cause(request())
		if err == nil || answered(err) {
			return c.explain(err)
		} else if turnedAway(err) || tries >= len(c.nameNodes) && time.Now().After(deadline) {
			return c.unanswered(err)
		}
		time.Sleep(retryPause)
	}
}

// answered reports whether an error is a NameNode's last word.
func answered(err error) bool {
	if exception, ok := err.(hdfs.Error); ok {
		return !strings.HasSuffix(exception.Exception(), ".RetriableException")
	}
	// The library gives these for the exceptions that it knows.
	return err == fs.ErrNotExist || err == fs.ErrExist || err == fs.ErrPermission || err == fs.ErrInvalid || err == syscall.ENOTEMPTY
}

// explain drops Java's stack from an answer.
func (c *cluster) explain(err error) error {
	if exception, ok := err.(hdfs.Error); ok {
		message, _, _ := strings.Cut(exception.Message(), "\n")
		switch {
		case strings.HasSuffix(exception.Exception(), ".FileNotFoundException"):
			return fs.ErrNotExist
		case !strings.HasPrefix(message, "Permission denied"):
			return fmt.Errorf("HDFS says: %s", message)
		}
	} else if err != fs.ErrPermission {
		return store.Cause(err)
	}
	return fmt.Errorf("%w to user %s: ask for access, or set HADOOP_USER_NAME", fs.ErrPermission, c.client.User())
}

// turnedAway recognises what the library makes of a refusal that belongs to no
// call, such as a secure NameNode sends.
func turnedAway(err error) bool { return strings.Contains(err.Error(), "unexpected sequence number") }

func (c *cluster) unanswered(err error) error {
	where := strings.Join(c.nameNodes, " or ")
	if turnedAway(err) {
		return fmt.Errorf("the NameNode at %s refuses the connection: it may want Kerberos, which this store does not support", where)
	}
	return fmt.Errorf("no active NameNode answers at %s: %w", where, err)
}
