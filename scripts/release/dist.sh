#!/usr/bin/env bash
# Usage: dist.sh VERSION [--publish]
# Builds a release into dist/, signed if GPG_FINGERPRINT names a key. PLATFORMS, such as "linux_amd64 darwin_arm64",
# narrows it. --publish, on the tag vVERSION, also uploads it to GitHub.
source "$(dirname "$0")/../lib.sh"
cd "$root"

version=$1
check_version "$version"
goreleaser=$(tool goreleaser)
config=scripts/release/goreleaser.yml
# Go already uses every core for one platform.
flags=(--clean --parallelism 1 --timeout 2h)

if [[ ${2:-} == --publish ]]; then
  [[ -n ${GPG_FINGERPRINT:-} ]] || fail "the registries need a signed release: set GPG_FINGERPRINT"
  [[ -z ${PLATFORMS:-} ]] || fail "a published release holds every platform: unset PLATFORMS"
  export GORELEASER_CURRENT_TAG=v$version
else
  flags+=(--snapshot)
fi

if [[ -n ${GPG_FINGERPRINT:-} ]]; then
  # Before the long build, not after it.
  gpg --batch --list-secret-keys "$GPG_FINGERPRINT" >/dev/null || fail "gpg has no secret key $GPG_FINGERPRINT"
else
  flags+=(--skip sign)
fi

if [[ -n ${PLATFORMS:-} ]]; then
  # GoReleaser's release command has no flag for this.
  read -ra platforms <<<"${PLATFORMS//,/ }"
  make_scratch
  sed "s/^\( *targets:\).*/\1 [$(printf '%s,' "${platforms[@]}")]/" "$config" >"$scratch/goreleaser.yml"
  config=$scratch/goreleaser.yml
fi

AZSCOPE_VERSION=$version "$goreleaser" release --config "$config" "${flags[@]}"
# GoReleaser checksums and uploads the manifest under this name, but leaves no copy.
cp scripts/release/manifest.json "dist/terraform-provider-azscope_${version}_manifest.json"
ls dist/{terraform-provider-azscope,azscope-tools}_"$version"_*
