package testenv

import (
	"crypto/rand"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

const (
	hadoopJava  = "hadoop-java" // see .ci/install/hadoop.sh
	hdfsClasses = "org.apache.hadoop.hdfs."
	nameNode    = hdfsClasses + "server.namenode.NameNode"

	// HDFSService is the cluster's name service, and its fs.defaultFS.
	HDFSService = "guagua"
	// HDFSUser is the cluster's superuser.
	HDFSUser = "tester"
)

// An HDFSCluster is two real NameNodes, active and standby, and a DataNode.
// They listen on loopback only. Blocks are of 4 MiB.
type HDFSCluster struct {
	site            *site
	active, standby *nameNodeProcess
}

type nameNodeProcess struct {
	id, rpc, web string
	kill         func() // nil unless it runs
}

var hdfs shared[*HDFSCluster]

// HDFS returns the cluster of this package's tests, and points the test's
// environment at it.
func HDFS(t testing.TB) *HDFSCluster {
	t.Helper()
	c := hdfs.get(t, hadoopJava, startHDFS)
	setenv(t, c.site.env)
	return c
}

func setenv(t testing.TB, pairs []string) {
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		t.Setenv(key, value)
	}
}

// Folder returns the URL of a folder that does not exist yet.
func (c *HDFSCluster) Folder() string { return "hdfs://" + HDFSService + "/" + rand.Text() }

// Addresses returns the NameNodes' host:port.
func (c *HDFSCluster) Addresses() (active, standby string) { return c.active.rpc, c.standby.rpc }

// WebURL returns the address under which WebHDFS serves paths.
func (c *HDFSCluster) WebURL() string { return "http://" + c.active.web + "/webhdfs/v1" }

// FailOver kills the active NameNode, and has the standby take its place.
func (c *HDFSCluster) FailOver() error {
	if err := c.launch(c.standby); err != nil {
		return err
	}
	if err := c.awaitDataNode(c.standby); err != nil {
		return err
	}
	c.active.kill()
	c.active.kill = nil
	c.active, c.standby = c.standby, c.active
	return c.activate()
}

func startHDFS(s *site) (*HDFSCluster, error) {
	ports, err := freePorts(4)
	if err != nil {
		return nil, err
	}
	s.env = []string{"HADOOP_CONF_DIR=" + s.path("conf"), "HADOOP_USER_NAME=" + HDFSUser}
	c := &HDFSCluster{
		site:    s,
		active:  &nameNodeProcess{id: "nn1", rpc: loopback(ports[0]), web: loopback(ports[1])},
		standby: &nameNodeProcess{id: "nn2", rpc: loopback(ports[2]), web: loopback(ports[3])},
	}
	if err := c.format(); err != nil {
		return nil, err
	}
	_, err = s.start("datanode", hadoopJava, hdfsClasses+"server.datanode.DataNode")
	if err := errors.Join(err, c.launch(c.active), c.launch(c.standby)); err != nil {
		return nil, err
	}
	if err := errors.Join(c.awaitDataNode(c.active), c.awaitDataNode(c.standby)); err != nil {
		return nil, err
	}
	return c, c.activate()
}

func (c *HDFSCluster) format() error {
	if err := c.configure(); err != nil {
		return err
	}
	if err := c.site.run(hadoopJava, "-Dnode="+c.active.id, nameNode, "-format", "-nonInteractive"); err != nil {
		return err
	}
	return os.CopyFS(c.site.path(c.standby.id), os.DirFS(c.site.path(c.active.id)))
}

func (c *HDFSCluster) configure() error {
	core := map[string]string{"fs.defaultFS": "hdfs://" + HDFSService, "hadoop.tmp.dir": c.site.path("tmp"), "ipc.client.connect.retry.interval": "100"}
	hdfs := map[string]string{
		"dfs.nameservices":                                  HDFSService,
		"dfs.ha.namenodes." + HDFSService:                   "nn1,nn2",
		"dfs.client.failover.proxy.provider." + HDFSService: hdfsClasses + "server.namenode.ha.ConfiguredFailoverProxyProvider",

		"dfs.ha.namenode.id":              "${node}",
		"dfs.namenode.name.dir":           "file://" + c.site.path("${node}"),
		"dfs.namenode.shared.edits.dir":   "file://" + c.site.path("edits"),
		"dfs.namenode.safemode.extension": "0",

		"dfs.datanode.hostname":     "127.0.0.1",
		"dfs.datanode.address":      loopback(0),
		"dfs.datanode.ipc.address":  loopback(0),
		"dfs.datanode.http.address": loopback(0),

		"dfs.replication": "1",
		"dfs.blocksize":   "4m",
		"dfs.ls.limit":    "100", // so that short listings come in pages too

		"dfs.namenode.resource.du.reserved":                    "0",
		"dfs.namenode.edits.noeditlogchannelflush":             "true",
		"dfs.namenode.redundancy.considerLoad":                 "false",
		"dfs.namenode.datanode.registration.ip-hostname-check": "false",
	}
	for _, n := range []*nameNodeProcess{c.active, c.standby} {
		hdfs["dfs.namenode.rpc-address."+HDFSService+"."+n.id] = n.rpc
		hdfs["dfs.namenode.http-address."+HDFSService+"."+n.id] = n.web
	}
	const logging = "log4j.rootLogger=WARN,out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender\nlog4j.appender.out.layout=org.apache.log4j.SimpleLayout\n"
	return errors.Join(
		os.Mkdir(c.site.path("conf"), 0o700),
		os.WriteFile(c.site.path("conf/log4j.properties"), []byte(logging), 0o600),
		WriteHadoopXML(c.site.path("conf/core-site.xml"), core),
		WriteHadoopXML(c.site.path("conf/hdfs-site.xml"), hdfs),
	)
}

// WriteHadoopXML writes settings as Hadoop reads them.
func WriteHadoopXML(path string, settings map[string]string) error {
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var file struct {
		XMLName    struct{}   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for name, value := range settings {
		file.Properties = append(file.Properties, property{name, value})
	}
	text, err := xml.Marshal(file)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// launch starts a NameNode as a standby, unless it runs.
func (c *HDFSCluster) launch(n *nameNodeProcess) (err error) {
	if n.kill == nil {
		n.kill, err = c.site.start(n.id, hadoopJava, "-Dnode="+n.id, nameNode)
	}
	return err
}

func (c *HDFSCluster) awaitDataNode(n *nameNodeProcess) error {
	return c.site.await(n.id, func() bool {
		response, err := http.Get("http://" + n.web + "/jmx?get=Hadoop:service=NameNode,name=FSNamesystemState::NumLiveDataNodes")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return strings.Contains(string(text), `"NumLiveDataNodes" : 1`)
	})
}

func (c *HDFSCluster) activate() error {
	return c.site.run(hadoopJava, hdfsClasses+"tools.DFSHAAdmin", "-transitionToActive", "--forceactive", c.active.id)
}
