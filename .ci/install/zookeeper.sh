#!/usr/bin/env bash
# Installs the ZooKeeper server that the tests start. The package holds only
# jars, so no service is set up.
set -euo pipefail

packages=()
[[ -f /usr/share/java/zookeeper.jar ]] || packages+=(libzookeeper-java)
command -v java >/dev/null || packages+=(default-jre-headless)
((${#packages[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
