#!/usr/bin/env bash
# Runs Prettier and the compiler over the AssemblyScript SDK, its templates and its examples.
set -euo pipefail
cd "$(dirname "$0")/../.."

sdk=plugins/sdk/assemblyscript
examples=(examples/wasm/{early-stopping,testdata/assemblyscript})
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prettier cannot parse the decorators in globals.ts.
prettier --log-level warn --print-width 120 --check "$sdk" "!$sdk/guagua/globals.ts" "${examples[@]/%//*.ts}"

# The compiler has no flag that makes a warning an error, so any output is one.
compile() {
  if ! output=$(asc "$1/exports.ts" "$2/plugin.ts" --noEmit 2>&1) || [ -n "$output" ]; then
    echo "$output" >&2
    return 1
  fi
}

for kind in algorithm interceptor serializer coordinator; do
  cp -R $sdk/$kind "$work/$kind"
  cp -R $sdk/guagua "$work/$kind/guagua"
  (cd "$work/$kind" && compile guagua .)
done

for example in "${examples[@]}"; do
  compile $sdk/guagua "$example"
done
