#!/usr/bin/env bash
# Makes what the benchmark needs, once, and runs it. See docs/performance.md.
set -euo pipefail
cd "$(dirname "$0")/.."
: "${PEERS:?name the folder of the scripts for the peers}" "${PYTHON:=python3}" "${DATA:=.tools/bench}"

mkdir -p "$DATA"
[ -e "$DATA/km_init.csv" ] || "$PYTHON" "$PEERS/gen.py" "$DATA" >&2
[ -e "$DATA/km_wide_init.csv" ] || "$PYTHON" bench/peers/kmeans_data.py "$DATA"
[ -e "$DATA/lr_wide.csv" ] || "$PYTHON" bench/peers/logistic_data.py "$DATA"
[ -e "$DATA/nn-test.csv" ] || "$PYTHON" bench/peers/nn_data.py "$DATA"
[ -e "$DATA/sparse.libsvm" ] || "$PYTHON" bench/peers/sparse_data.py "$DATA"
[ -e "$DATA/mixed.parquet" ] || "$PYTHON" bench/peers/parquet_data.py "$DATA"
[ -e "$DATA/mixed.csv" ] || "$PYTHON" bench/peers/mixed_data.py "$DATA/mixed.csv"
[ -e "$DATA/lr_100k.csv" ] || head -100000 "$DATA/lr.csv" >"$DATA/lr_100k.csv"
[ -e "$DATA/lr_200k.csv" ] || head -200000 "$DATA/lr.csv" >"$DATA/lr_200k.csv"
bin/guagua run logistic -i "$DATA/lr.csv" -o "$DATA/lr.json" -D guagua.log.level=warn

for language in c rust go; do
	[ -e "$DATA/$language" ] || bin/guagua new "$language" "$DATA/$language"
done
for guest in "$DATA"/{c,rust,go} examples/wasm/logistic-{rust,go}; do
	make -s -C "$guest" >&2
done
go run ./bench -data "$DATA" -peers "$PEERS" -python "$PYTHON" "$@"
