#!/usr/bin/env bash
# Installs into $TOOLS the Hadoop jars that the tests start HDFS from, and
# bin/hadoop-java, which runs one of their classes.
set -euo pipefail

version=${HADOOP_VERSION:-3.4.2}
jars=$TOOLS/hadoop-$version
launcher=$TOOLS/bin/hadoop-java

if ! command -v java >/dev/null || { [[ ! -d $jars ]] && ! command -v mvn >/dev/null; }; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends default-jre-headless maven
fi

if [[ ! -d $jars ]]; then
	mkdir -p "$TOOLS"
	work=$(mktemp -d "$TOOLS/hadoop.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	dependency() { echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>"; }
	cat >"$work/pom.xml" <<-POM
		<project>
		<modelVersion>4.0.0</modelVersion>
		<groupId>guagua</groupId><artifactId>hadoop</artifactId><version>1</version>
		<dependencies>
		$(for part in api runtime minicluster; do dependency org.apache.hadoop "hadoop-client-$part" "$version"; done)
		$(dependency org.slf4j slf4j-reload4j 1.7.36)
		$(dependency javax.xml.bind jaxb-api 2.3.1)
		</dependencies>
		</project>
	POM
	mvn --quiet --batch-mode --file "$work/pom.xml" dependency:copy-dependencies -DoutputDirectory="$work/jars"
	mv "$work/jars" "$jars"
fi

mkdir -p "$TOOLS/bin"
cat >"$launcher" <<LAUNCHER
#!/bin/sh
exec java -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.net.preferIPv4Stack=true \\
	--add-opens=java.base/java.lang=ALL-UNNAMED -cp "\$HADOOP_CONF_DIR:$jars/*" "\$@"
LAUNCHER
chmod +x "$launcher"
