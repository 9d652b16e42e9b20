#!/usr/bin/env bash
# Usage: mirror.sh RELEASE MIRROR
# Adds the zips in the folder RELEASE to the folder MIRROR, which then serves as a filesystem mirror and, behind
# HTTPS, as a network mirror. Versions that are already there stay.
source "$(dirname "$0")/../lib.sh"
shopt -s nullglob

[[ $# == 2 && -n $2 ]] || fail "usage: mirror.sh RELEASE MIRROR"
readonly release=$1 folder=$2/$address prefix=terraform-provider-azscope_

zips=("$release/$prefix"*.zip)
((${#zips[@]})) || fail "$release holds no $prefix*.zip. Run make dist, or download a release there"
for zip in "${zips[@]}"; do
  existing=$folder/${zip##*/}
  if [[ -e $existing ]] && ! cmp -s "$zip" "$existing"; then
    fail "$existing exists with other content, and lock files may hold its hash. Build with a new VERSION"
  fi
done
mkdir -p "$folder"
cp "${zips[@]}" "$folder"
cd "$folder"

# json_object NAME wraps the members on standard input, one a line.
json_object() {
  printf '{"%s": {\n%s\n}}\n' "$1" "$(sed '$!s/$/,/')"
}

archives() {
  local zip platform
  for zip in "$prefix$1"_*.zip; do
    platform=${zip#"$prefix$1"_}
    echo "  \"${platform%.zip}\": {\"url\": \"$zip\"}"
  done
}

versions=$(printf '%s\n' "$prefix"*.zip | cut -d _ -f 2 | sort -u)
for version in $versions; do
  archives "$version" | json_object archives >"$version.json"
  echo "  \"$version\": {}"
done | json_object versions >index.json
echo "$folder holds: ${versions//$'\n'/, }"
