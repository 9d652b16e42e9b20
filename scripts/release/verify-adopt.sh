#!/usr/bin/env bash
# Usage: verify-adopt.sh BIN CLI
# Adopts an azurerm block with the azscope-adopt in the folder BIN, and applies it to that folder's armsim with the
# provider in ~/.terraform.d/plugins. Nothing here installs azurerm.
source "$(dirname "$0")/../lib.sh"

readonly bin=$1 cli=$2
make_scratch
forget_user_settings
cd "$scratch"
start_simulator "$bin/armsim"
echo 'resource "azurerm_management_group" "adopted" { name = "adopted" }' >main.tf

if "$bin/azscope-adopt" -check; then
  fail "-check passed before the adoption"
fi
"$bin/azscope-adopt"
"$bin/azscope-adopt" -check
"$cli" init -plugin-dir="$HOME/.terraform.d/plugins"
"$cli" apply -auto-approve
grep -q '^PUT /providers/Microsoft.Management/managementGroups/adopted ' requests.log || fail "the apply created no group"
