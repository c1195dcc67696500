#!/usr/bin/env bash
# Installs what the tests need to put hosts in network namespaces and to cut them off.
set -euo pipefail

if ! command -v ip >/dev/null || ! command -v nft >/dev/null; then
	apt-get update
	DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends iproute2 nftables
fi
