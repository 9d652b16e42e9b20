#!/usr/bin/env bash
# Builds the provider and the simulator, and moves a subscription with them. It installs nothing and leaves nothing running.
source "$(dirname "$0")/../lib.sh"

terraform=$(tool terraform)
make_scratch
echo "==> Building the provider and the simulator. The first build takes a few minutes"
build_provider "$scratch/mirror" 0.0.1 >/dev/null
build_simulator "$scratch/armsim"
"$root/scripts/demo/move.sh" "$scratch/armsim" "$terraform" -plugin-dir="$scratch/mirror"
