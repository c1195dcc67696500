#!/usr/bin/env bash
# go test, followed by what was skipped and why, which go test alone hides.
set -uo pipefail
go test -count=1 -json "$@" | go run "$(dirname "$0")/testreport.go"
