#!/usr/bin/env bash
# Usage: bench.sh PATTERN
# Runs the benchmarks whose names match, one at a time, and ends with the comparison table.
source "$(dirname "$0")/lib.sh"

terraform=$(tool terraform-newest)
tool azurerm >/dev/null
export PATH=${terraform%/*}:$PATH
unset TF_ACC
cd "$root"

packages=()
for package in $(go list ./internal/...); do
  [[ $package == */internal/testing/bench ]] || packages+=("$package")
done
go test -p 1 -timeout 1h -run '^$' -bench "$1" "${packages[@]}" | sed -E '/^(\?|ok|PASS|goos|goarch|cpu|pkg)/d'
# These choose their own number of runs.
go test -timeout 1h -run '^$' -bench "$1" -benchtime 1x ./internal/testing/bench
