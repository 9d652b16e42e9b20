#!/usr/bin/env bash
# Runs make demo, and fails unless it prints every line that the README quotes from it.
source "$(dirname "$0")/../lib.sh"
cd "$root"
make_scratch

make demo | tee "$scratch/output"
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```text$/,/^```$/p' README.md | grep -v '^```' >"$scratch/quoted" || fail "README.md quotes no output"
if grep -vxFf "$scratch/output" "$scratch/quoted"; then
  fail "README.md quotes the lines above, which make demo does not print"
fi
