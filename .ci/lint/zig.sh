#!/usr/bin/env bash
# Checks the format of the Zig example. Its test compiles it, and Zig has no warnings to add.
set -euo pipefail
cd "$(dirname "$0")/../.."

zig fmt --check --ast-check examples/wasm/zig/*.zig
