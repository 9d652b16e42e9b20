#!/usr/bin/env bash
# Usage: install.sh VERSION [PLUGIN FOLDER] [BIN FOLDER]
# Builds the provider into the folder where Terraform and OpenTofu look for a user's own providers, and armsim and
# azscope-adopt into the folder where go install would put them.
source "$(dirname "$0")/lib.sh"

version=$1
check_version "$version"
if [[ $(go env GOHOSTOS) == windows ]]; then
  folder=${2:-$APPDATA/terraform.d/plugins}
else
  folder=${2:-$HOME/.terraform.d/plugins}
fi
bin=${3:-$(go env GOBIN)}
if [[ -z $bin ]]; then
  gopath=$(go env GOPATH)
  [[ $(go env GOHOSTOS) == windows ]] && separator=';' || separator=:
  bin=${gopath%%"$separator"*}/bin
fi

# A release's flags. One commit and one Go version then give the same bytes anywhere, which lock files need.
binary=$(CGO_ENABLED=0 build_provider "$folder" "$version" -trimpath -buildvcs=false)
CGO_ENABLED=0 build_tools "$bin" -trimpath -buildvcs=false
cat <<END
Installed armsim and azscope-adopt in $bin
Installed $binary
Require it with:

  terraform {
    required_providers {
      azscope = {
        source  = "$address"
        version = "$version"
      }
    }
  }
END
