# What the Terraform and OpenTofu registries read from a release, and a zip of the two tools. Run it through dist.sh.
version: 2
project_name: terraform-provider-azscope

builds:
  - &build
    id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - cmd: scripts/release/check-size.sh "{{ .Path }}"
          output: true
  - <<: *build
    id: armsim
    binary: armsim
    main: ./internal/armsim/cmd/armsim
  - <<: *build
    id: azscope-adopt
    binary: azscope-adopt
    main: ./internal/adopt/cmd/azscope-adopt

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    # The binary alone, so that a lock file's hash fits both the zip and make install.
    files: [none*]
  - id: tools
    ids: [armsim, azscope-adopt]
    formats: [zip]
    name_template: "azscope-tools_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [none*]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  # Each line here becomes a hash of the provider in lock files, so the tools are signed apart.
  ids: [provider]
  extra_files: &manifest
    - glob: scripts/release/manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - &sign
    id: checksums
    artifacts: checksum
    # The registries refuse an armoured signature, which a user's gpg.conf may ask for.
    args: [--batch, --no-armor, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]
  - <<: *sign
    id: tools
    artifacts: archive
    ids: [tools]

snapshot:
  version_template: "{{ .Env.AZSCOPE_VERSION }}"

release:
  prerelease: auto
  extra_files: *manifest
