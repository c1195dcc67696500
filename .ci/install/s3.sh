#!/usr/bin/env bash
# Installs into $TOOLS SeaweedFS, the S3 server that the tests start.
set -euo pipefail

if [[ ! -x $TOOLS/bin/weed ]]; then
	micromamba create --yes --quiet --prefix "$TOOLS/seaweedfs" -c conda-forge seaweedfs=4.18
	mkdir -p "$TOOLS/bin"
	ln -sf "$TOOLS/seaweedfs/bin/weed" "$TOOLS/bin/weed"
fi
