#!/usr/bin/env bash
# Usage: tools.sh NAME...
# Prints the path of each tool, first fetching it into .tools (or $AZSCOPE_TOOLS) if it is not there.
# The tests look for the same folders.
source "$(dirname "$0")/lib.sh"

tools=${AZSCOPE_TOOLS:-$root/.tools}
[[ $tools == /* ]] || fail "AZSCOPE_TOOLS is \"$tools\", but must be an absolute path, since each test runs in its own folder"

# fetch FOLDER PACKAGE VERSION FILE
fetch() {
  local folder=$tools/$1 package=$2 version=$3 file=$tools/$1/$4
  if ! is_present "$folder" "$package" "$version" "$file"; then
    if command -v micromamba >/dev/null; then
      echo "Fetching $package $version into $folder" >&2
      rm -rf "$folder"
      micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge "$package==$version" >&2
    elif [[ $package == terraform ]]; then
      echo "Fetching $package $version into $folder with hc-install" >&2
      mkdir -p "$folder/bin"
      go run -C "$root" github.com/hashicorp/hc-install/cmd/hc-install install -version "$version" -path "$folder/bin" terraform >&2
    else
      fail "$package $version is missing. Install micromamba, with which this script fetches it"
    fi
  fi
  echo "$file"
}

# A folder that micromamba filled records its version, so that a changed pin fetches again.
is_present() {
  local folder=$1 package=$2 version=$3 file=$4
  local records=("$folder/conda-meta/$package-$version"-*.json)
  [[ -e $file && (! -d $folder/conda-meta || -e ${records[0]}) ]]
}

locate() {
  case $1 in
    terraform) command -v terraform || locate terraform-newest ;;
    terraform-newest) fetch terraform-1.15.5 terraform 1.15.5 bin/terraform ;;
    terraform-middle) fetch terraform-1.11.2 terraform 1.11.2 bin/terraform ;;
    terraform-oldest) fetch terraform-1.3.9 terraform 1.3.9 bin/terraform ;;
    tofu) fetch opentofu-1.11.5 opentofu 1.11.5 bin/tofu ;;
    azurerm) fetch terraform-provider-azurerm-4.74.0 terraform-provider-azurerm 4.74.0 plugins ;;
    jq) command -v jq || fetch jq jq 1.8.1 bin/jq ;;
    golangci-lint) fetch golangci-lint golangci-lint 2.12.2 bin/golangci-lint ;;
    shellcheck) fetch shellcheck shellcheck 0.11.0 bin/shellcheck ;;
    actionlint) fetch actionlint actionlint 1.7.12 bin/actionlint ;;
    goreleaser) fetch goreleaser goreleaser 2.11.2 bin/goreleaser ;;
    *) fail "no tool is called $1" ;;
  esac
}

for name; do
  locate "$name"
done
