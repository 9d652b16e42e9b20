#!/usr/bin/env bash
# Usage: freeze.sh COMMIT
# Records a release for internal/provider/released_test.go: its schema, and the state and writes that it makes of main.tf
# in a tenant that holds seed.json. A new release starts with those two files of the release before it. Add its new types
# and arguments to them, and run this again. It needs curl.
source "$(dirname "$0")/lib.sh"
cd "$root"

[[ $# == 1 ]] || fail "give the commit or tag of the release"
commit=$(git rev-parse --short=7 --verify "$1^{commit}")
readonly releases=internal/provider/testdata/releases
readonly release=$releases/$commit
terraform=$(tool terraform-newest)
jq=$(tool jq)
make_scratch
forget_user_settings

if [[ ! -d $release ]]; then
  # shellcheck disable=SC2046 # Each folder's name is a commit.
  previous=$(git rev-list --max-count=1 --abbrev-commit --abbrev=7 $(ls "$releases"))
  mkdir "$release"
  cp "$releases/$previous"/{main.tf,seed.json} "$release"
fi

mkdir "$scratch/source"
git archive "$commit" | tar -x -C "$scratch/source"
go build -C "$scratch/source" -o "$scratch/mirror/$address/0.0.1/$(go env GOOS)_$(go env GOARCH)/terraform-provider-azscope" .
build_simulator "$scratch/armsim"
start_simulator "$scratch/armsim" -seed "$release/seed.json"

cp "$release/main.tf" "$scratch"
require_provider >"$scratch/terraform.tf"
quietly "$terraform" -chdir="$scratch" init -plugin-dir="$scratch/mirror"
quietly "$terraform" -chdir="$scratch" apply -auto-approve
quietly "$terraform" -chdir="$scratch" plan -detailed-exitcode

# The prose goes. An attribute or a field of an object's type that is called description stays.
"$terraform" -chdir="$scratch" providers schema -json |
  "$jq" '.provider_schemas[] | del(.. | objects | (.description, .description_kind, .summary) | select(. != "string") | strings)' >"$release/schema.json"
curl --fail --silent --show-error "$ARMSIM_URL/armsim/requests?only=writes" |
  "$jq" 'map(select(.status >= 200 and .status < 300) | {method, path, api_version: .query["api-version"][0], body})' >"$release/writes.json"
cp "$scratch/terraform.tfstate" "$release/state.json"
echo "Froze $commit in $release"
