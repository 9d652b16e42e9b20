#!/usr/bin/env bash
# Usage: check-size.sh BINARY
# Every pipeline run fetches the provider, so a dependency that swells it must not slip in unseen.
source "$(dirname "$0")/../lib.sh"

readonly limit=40000000
size=$(($(wc -c <"$1")))
((size < limit)) || fail "$1 has $size bytes, and must stay under $limit"
echo "$size bytes"
