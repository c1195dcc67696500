#!/usr/bin/env bash
# Runs ruff over all Python, and mypy over all but that of the tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

git ls-files -z '*.py' | xargs -0 ruff check --no-cache --quiet --line-length 140
# The peers' own libraries are large, and are not installed for this.
git ls-files -z '*.py' ':!:*/testdata/*' |
  xargs -0 mypy --cache-dir /dev/null --strict --ignore-missing-imports --no-warn-unused-ignores --no-error-summary
