#!/usr/bin/env bash
# Usage: verify-install.sh
# Installs the provider as the installation guide says, into empty home folders outside the checkout: from this
# platform's zip in dist/, from a mirror of dist/, and from a clone of HEAD. Then moves a subscription with each, under
# Terraform and OpenTofu, and adopts a block. armsim and azscope-adopt come from the same place as the provider.
source "$(dirname "$0")/../lib.sh"

platform=$(go env GOHOSTOS)_$(go env GOHOSTARCH)
zips=("$root"/dist/terraform-provider-azscope_*_"$platform".zip)
tools=("$root"/dist/azscope-tools_*_"$platform".zip)
[[ -e ${zips[0]} && -e ${tools[0]} ]] || fail "dist/ lacks a zip for this platform. Run make dist PLATFORMS=$platform"
terraform=$(tool terraform-newest)
tofu=$(tool tofu)
make_scratch

# Go finds its caches and settings through HOME, which is about to change.
GOENV=$(go env GOENV) GOCACHE=$(go env GOCACHE) GOPATH=$(go env GOPATH)
export GOENV GOCACHE GOPATH
# The CLIs look for providers under these too.
export XDG_DATA_HOME=$scratch/none XDG_DATA_DIRS=$scratch/none
cd "$scratch"

install_from_zip() {
  mkdir -p "$HOME/.terraform.d/plugins/$address"
  cp "${zips[0]}" "$HOME/.terraform.d/plugins/$address"
  quietly unzip "${tools[0]}" -d "$HOME/bin"
}

install_from_mirror() {
  quietly "$root/scripts/release/mirror.sh" "$root/dist" "$HOME/.terraform.d/plugins"
  quietly unzip "${tools[0]}" -d "$HOME/bin"
}

install_from_git() {
  quietly git clone "file://$root" clone
  quietly make -C clone install PLUGIN_DIR= BIN_DIR="$HOME/bin"
  rm -rf clone
}

for source in zip mirror git; do
  export HOME=$scratch/home-$source
  mkdir "$HOME"
  "install_from_$source"
  for cli in "$terraform" "$tofu"; do
    quietly "$root/scripts/demo/move.sh" "$HOME/bin/armsim" "$cli"
    quietly "$root/scripts/release/verify-adopt.sh" "$HOME/bin" "$cli"
    echo "ok: installed from $source, ${cli##*/} moved a subscription with one PUT, and applied an adopted block"
  done
done
