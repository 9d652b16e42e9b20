#!/usr/bin/env bash
# Usage: generate.sh [--check]
# Generates and validates docs/, except docs/contributing, which is edited in place.
# With --check it works on a copy, and fails if that ends up different.
source "$(dirname "$0")/../lib.sh"
cd "$root"

# Always the pinned Terraform: what a schema holds depends on its version.
terraform=$(tool terraform-newest)
make_scratch
forget_user_settings

build_provider "$scratch/mirror" 0.0.1 >/dev/null
require_provider >"$scratch/main.tf"
quietly "$terraform" -chdir="$scratch" init -plugin-dir="$scratch/mirror"
"$terraform" -chdir="$scratch" providers schema -json | go run ./scripts/docs/schema >"$scratch/schema.json"

project=$root
if [[ ${1:-} == --check ]]; then
  project=$scratch/copy
  mkdir "$project"
  cp -R docs examples scripts "$project"
fi

# go tool would ignore the build flags in GOFLAGS, and so compile every shared dependency again.
go build -ldflags "-s -w" -o "$scratch/tfplugindocs" github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs
flags=(--provider-dir "$project" --provider-name azscope --providers-schema "$scratch/schema.json")
quietly "$scratch/tfplugindocs" generate "${flags[@]}" --website-source-dir scripts/docs/templates
quietly "$scratch/tfplugindocs" validate "${flags[@]}"
diff -ru docs "$project/docs" || fail "docs/ is out of date. Edit the schema, examples/ or scripts/docs/templates, then run make docs"
quietly go test ./scripts/docs
