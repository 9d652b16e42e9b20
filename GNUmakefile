VERSION = 0.1.0
PACKAGES = ./...
MIRROR = dist/mirror
BENCH = .
SEQUENCES = 1000
SEED = 1

.PHONY: help demo install test testacc sweep bench soak soak-planted lint docs docs-check tools dist mirror verify-install

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' GNUmakefile

demo: ## Move a subscription in a simulated tenant, with real Terraform
	@scripts/demo/run.sh

install: ## Build the provider into ~/.terraform.d/plugins or PLUGIN_DIR, and armsim and azscope-adopt into Go's bin folder or BIN_DIR
	@scripts/install.sh "$(VERSION)" "$(PLUGIN_DIR)" "$(BIN_DIR)"

test: ## Run every test against the simulator. Takes RACE=1, PACKAGES and TESTARGS
	@scripts/test.sh simulator $(if $(filter-out 0,$(RACE)),-race) $(PACKAGES) $(TESTARGS)

testacc: ## Run the TestAcc tests against a real tenant. Needs ARM_*, AZSCOPE_TEST_PARENT_GROUP and AZSCOPE_TEST_SUBSCRIPTION
	@scripts/test.sh azure $(PACKAGES) $(TESTARGS)

sweep: ## Delete what an interrupted testacc left in the tenant
	go run ./internal/testing/acctest/cmd/sweep

bench: ## Measure azscope beside azurerm and the floor. Takes BENCH, a pattern of benchmark names
	@scripts/bench.sh "$(BENCH)"

soak: ## Run random edits under faults. Takes SEQUENCES, and SEED for the first
	@scripts/test.sh simulator ./internal/testing/soak -timeout 0 -parallel 8 -run TestRandomEditsUnderFaults -sequences $(SEQUENCES) -seed $(SEED)

soak-planted: ## Plant faults in the provider, and check that the random edits find each
	@scripts/test.sh simulator ./internal/testing/soak -timeout 0 -v -run TestPlantedFaults -planted

lint: ## Lint the Go code, examples, scripts and workflows
	@scripts/lint.sh

docs: ## Generate docs/ from the schema, examples/ and scripts/docs/templates
	@scripts/docs/generate.sh

docs-check: ## Fail if docs/ is out of date or invalid
	@scripts/docs/generate.sh --check

tools: ## Fetch every pinned tool into .tools, or AZSCOPE_TOOLS
	@scripts/tools.sh terraform-newest terraform-middle terraform-oldest tofu azurerm jq golangci-lint shellcheck actionlint goreleaser

dist: ## Build a release into dist/. Takes VERSION, PLATFORMS, and GPG_FINGERPRINT to sign it
	@PLATFORMS="$(PLATFORMS)" scripts/release/dist.sh "$(VERSION)"

mirror: dist ## Add that release to the provider mirror in MIRROR
	@scripts/release/mirror.sh dist "$(MIRROR)"

verify-install: ## Run the provider, armsim and azscope-adopt as installed from dist/, and from a clone of HEAD
	@scripts/release/verify-install.sh
