#!/usr/bin/env bash
# Runs rustfmt and clippy over the Rust SDK, its templates and its examples.
set -euo pipefail
cd "$(dirname "$0")/../.."

sdk=plugins/sdk/rust
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

lint() {
  cargo fmt --check --all --manifest-path "$1"
  cargo clippy --quiet --workspace --manifest-path "$1" --target wasm32-unknown-unknown --target-dir "$work/target" -- -D warnings
}

# A template is a crate only once it is in a project.
for kind in algorithm interceptor serializer coordinator; do
  cp -R $sdk/$kind "$work/$kind"
  cp -R $sdk/guagua "$work/$kind/guagua"
  cp $sdk/project/Cargo.toml.tmpl "$work/$kind/Cargo.toml"
  lint "$work/$kind/Cargo.toml"
done

for manifest in examples/wasm/*/Cargo.toml examples/wasm/testdata/rust/Cargo.toml; do
  lint "$manifest"
done
