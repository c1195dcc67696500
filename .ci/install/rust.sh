#!/usr/bin/env bash
# Installs Rust and its WASM target into $TOOLS, unless they are there or in PATH already.
set -euo pipefail

version=1.96
target=wasm32-unknown-unknown
PATH="$TOOLS/bin:$PATH"

if command -v cargo >/dev/null && [ -d "$(rustc --print target-libdir --target $target)" ]; then
  exit 0
fi

# The dependencies are a C toolchain and a native standard library, which guests do not need.
micromamba create -y -q -p "$TOOLS/rust" -c conda-forge --no-deps "rust=$version" "rust-std-$target=$version"
mkdir -p "$TOOLS/bin"
for program in cargo cargo-clippy cargo-fmt clippy-driver rustc rustdoc rustfmt; do
  ln -sf "$TOOLS/rust/bin/$program" "$TOOLS/bin/$program"
done
