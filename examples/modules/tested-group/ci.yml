# A GitHub Actions job that tests a module against the simulator, with no Azure account. Copy it to .github/workflows/.
name: Test

on: pull_request

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      VERSION: 0.1.0
      # A repository variable: the URL under which the release's zips are.
      RELEASE: ${{ vars.AZSCOPE_RELEASE }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - name: Install azscope and armsim
        run: |
          curl -fsSL --create-dirs --output-dir ~/.terraform.d/plugins/terraform.local/azscope/azscope \
            -O "$RELEASE/terraform-provider-azscope_${VERSION}_linux_amd64.zip"
          curl -fsSL -o "$RUNNER_TEMP/tools.zip" "$RELEASE/azscope-tools_${VERSION}_linux_amd64.zip"
          unzip -q "$RUNNER_TEMP/tools.zip" -d "$RUNNER_TEMP"
      - name: Test against the simulator
        run: |
          "$RUNNER_TEMP/armsim" -seed tests/seed.json -env-file "$RUNNER_TEMP/armsim.env" -quiet >/dev/null &
          simulator=$!
          trap 'kill $simulator' EXIT
          until [ -f "$RUNNER_TEMP/armsim.env" ]; do
            kill -0 $simulator # Fails the step if it did not start.
            sleep 0.1
          done
          # shellcheck source=/dev/null
          . "$RUNNER_TEMP/armsim.env"
          terraform init -backend=false
          terraform test
