# shellcheck shell=bash
# What the scripts share. They keep to bash 3.2, which macOS ships.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root address=terraform.local/azscope/azscope
export CHECKPOINT_DISABLE=1

fail() {
  echo "error: $*" >&2
  exit 1
}

# Prints the path of a program, fetching it first if need be.
tool() {
  "$root/scripts/tools.sh" "$1"
}

# Sets $scratch to a new folder. When the script ends, the folder and the script's background jobs go.
make_scratch() {
  scratch=$(mktemp -d "${TMPDIR:-/tmp}/azscope.XXXXXX")
  trap clean_up EXIT
}

clean_up() {
  local job
  for job in $(jobs -p); do
    kill "$job" 2>/dev/null || true
  done
  wait
  rm -rf "$scratch"
}

# Keeps the user's credentials and Terraform settings out of a run.
forget_user_settings() {
  local name
  for name in ${!ARM_*} ${!TF_*}; do
    unset "$name"
  done
  : >"$scratch/empty.tfrc"
  export TF_CLI_CONFIG_FILE=$scratch/empty.tfrc TF_IN_AUTOMATION=1 TF_INPUT=0
}

absolute() {
  if [[ $1 == /* || $1 == ?:* ]]; then
    echo "$1"
  else
    echo "$PWD/$1"
  fi
}

# build_provider MIRROR VERSION [GO BUILD FLAG...] builds the provider into a filesystem mirror and prints its path.
build_provider() {
  local mirror version=$2 binary
  mirror=$(absolute "$1")
  shift 2
  binary=$mirror/$address/$version/$(go env GOOS)_$(go env GOARCH)/terraform-provider-azscope_v$version$(go env GOEXE)
  go build -C "$root" -ldflags "-s -w -X main.version=$version" -o "$binary" "$@" . && echo "$binary"
}

# build_tools FOLDER [GO BUILD FLAG...] builds armsim and azscope-adopt.
build_tools() {
  go build -C "$root" -ldflags "-s -w" -o "$(absolute "$1")/" "${@:2}" ./internal/armsim/cmd/armsim ./internal/adopt/cmd/azscope-adopt
}

build_simulator() {
  go build -C "$root" -ldflags "-s -w" -o "$1" ./internal/armsim/cmd/armsim
}

# start_simulator ARMSIM [FLAG...] starts it for the rest of the script, logs its requests to $scratch/requests.log, and
# exports the variables that lead a provider to it.
start_simulator() {
  "$@" -env-file "$scratch/env" >/dev/null 2>"$scratch/requests.log" &
  until [[ -e $scratch/env ]]; do
    kill -0 $! 2>/dev/null || fail "the simulator did not start: $(cat "$scratch/requests.log")"
    sleep 0.05
  done
  # shellcheck source=/dev/null
  source "$scratch/env"
}

# Prints the block with which a module names the provider.
require_provider() {
  cat <<END
terraform {
  required_providers {
    azscope = { source = "$address" }
  }
}
END
}

# Registries and mirrors take semantic versions only, written without the tag's v.
check_version() {
  [[ $1 =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "the version is \"$1\", but must look like 1.2.3 or 1.2.3-rc.1"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}
