#!/usr/bin/env bash
# Installs Zig into $TOOLS.
set -euo pipefail

version=0.15.2
if [ "$("$TOOLS/bin/zig" version 2>/dev/null)" != "$version" ]; then
  micromamba create --yes --quiet --prefix "$TOOLS/zig" -c conda-forge "zig=$version"
  mkdir -p "$TOOLS/bin"
  ln -sf "$TOOLS/zig/bin/zig" "$TOOLS/bin/zig"
fi
