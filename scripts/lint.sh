#!/usr/bin/env bash
# Lints the Go code, the examples, the scripts and the workflows.
source "$(dirname "$0")/lib.sh"
cd "$root"

golangci_lint=$(tool golangci-lint)
terraform=$(tool terraform)
shellcheck=$(tool shellcheck)
actionlint=$(tool actionlint)

status=0
"$golangci_lint" run ./... || status=1
for folder in examples scripts; do
  TF_CLI_CONFIG_FILE=/dev/null "$terraform" fmt -check -diff -recursive "$folder" || status=1
done
"$shellcheck" --external-sources --source-path=SCRIPTDIR .ci/run scripts/*.sh scripts/*/*.sh || status=1
"$actionlint" -shellcheck "$shellcheck" .github/workflows/*.yml examples/modules/*/ci.yml || status=1
exit $status
