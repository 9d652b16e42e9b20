package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	requirement = `terraform { required_providers { azscope = { source = "terraform.local/azscope/azscope" } } }`
	adopted     = `resource "azurerm_management_group" "g" { provider = azscope }`
	adoptedAsA  = `resource "azurerm_management_group" "g" { provider = azscope.a }`
	defaultCopy = `provider "azscope" { tenant_id = "default" }`
	aliasedCopy = `provider "azscope" { alias = "a" tenant_id = "aliased" }`
	guardSet    = "azscope_adopted = true"
	guard       = `variable "azscope_adopted"`
	lockEntry   = `provider "terraform.local/azscope/azscope" {}`
	manifest    = `{"Modules":[{"Key":"m","Source":"example/m/azurerm","Dir":".terraform/modules/m"}]}`
)

func TestWhatIsWritten(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		given files
		flags []string
		// want has a part of each file that is written.
		want files
	}{
		"settings from the environment need no provider block": {
			given: files{"main.tf": "provider \"azurerm\" {\n features {}\n version = \"4\"\n skip_provider_registration = true\n}\n" + group},
			want:  files{overrides: requirement + " " + adopted},
		},
		"nothing to adopt": {given: files{"main.tf": defaultBlock + `resource "azurerm_resource_group" "r" {}`}},
		"a block that is adopted by hand": {
			given: files{"main.tf": requiring(ownSource) + defaultBlock + adopted, ".terraform.lock.hcl": lockEntry},
		},
		"expressions are copied as they are": {
			given: files{"main.tf": group + "provider \"azurerm\" {\n client_id = (var.a\n ? local.b : null) # Why.\n tenant_id = <<-END\n  ${var.t}\n  END\n}\n"},
			want:  files{overrides: adopted, additions: "client_id = (var.a ? local.b : null) tenant_id = <<-END ${var.t} END }"},
		},
		"JSON templates become quoted ones": {
			given: files{"main.tf.json": `{"//": "Why.", "resource": {"azurerm_management_group": {"g": {"provider": "azurerm.a"}}}, "provider": {"azurerm": [
				{"features": {}}, {"alias": "a", "features": [{}], "auxiliary_tenant_ids": ["${var.t}"], "client_id_file_path": "C:\\\"$${x}\n${local.m[\"a\\\\b\"]}", "use_cli": false}]}}`},
			want: files{overrides: adoptedAsA, additions: `auxiliary_tenant_ids = ["${var.t}"] client_id_file_path = "C:\\\"$${x}\n${local.m["a\\b"]}" use_cli = false }`},
		},
		"a byte order mark and CRLF": {
			given: files{
				"main.tf":   "\uFEFF" + strings.ReplaceAll(aliasedBlock, "\n", "\r\n"),
				"g.tf.json": "\uFEFF{\r\n" + `"resource": {"azurerm_management_group": {"g": {"provider": "azurerm.a"}}}}`,
			},
			want: files{overrides: adoptedAsA, additions: aliasedCopy},
		},
		"the user's overrides are merged first": {
			given: files{
				"main.tf":       group + aliasedBlock,
				"a_override.tf": aliasedGroup,
				"override.tf":   "provider \"azurerm\" {\n alias = \"a\"\n client_id = \"later\"\n}\n" + defaultBlock,
			},
			want: files{overrides: adoptedAsA, additions: `alias = "a" client_id = "later" tenant_id = "aliased" } ` + defaultCopy},
		},
		"files that the CLI ignores, and the user's own azscope files": {
			given: files{"main.tf": group, ".old.tf": "{", "main.tf~": "{", "sub.tf/x.tf": "{", "azscope.tf": "", "azscope_override.tf": ""},
			want:  files{overrides: adopted},
		},
		"a .tofu file hides its namesake from OpenTofu": {
			given: files{"main.tf": group, "main.tofu": aliasedGroup + aliasedBlock}, flags: []string{"-cli", "tofu"},
			want: files{overrides: adoptedAsA, additions: aliasedCopy},
		},
		"Terraform reads no .tofu file": {
			given: files{"main.tf": group, "main.tofu": aliasedGroup + aliasedBlock}, flags: []string{"-cli", "Terraform"},
			want: files{overrides: adopted},
		},
		"a .tofu file that makes no difference": {given: files{"main.tf": group, "more.tofu": "locals {}"}, want: files{overrides: adopted}},
		"another local name for azurerm, in quotes": {
			given: files{"main.tf": requiring(`arm = { source = "HashiCorp/azurerm" }`) + strings.ReplaceAll(aliasedBlock, "azurerm", "arm") +
				`resource "azurerm_management_group" "g" { provider = "arm.a" }`},
			want: files{overrides: adoptedAsA, additions: aliasedCopy},
		},
		"the user's name, source and version for azscope": {
			given: files{
				"main.tf":   aliasedBlock + calling("m", "./m", "providers = { azurerm.a = azurerm.a }"),
				"m/main.tf": requiring(`scope = { source = "example.com/corp/azscope", version = "~> 1.0" }`) + aliasedGroup,
			},
			want: files{
				overrides: `azscope = { source = "example.com/corp/azscope" } } } module "m" { ` + guardSet + " providers = { azurerm.a = azurerm.a scope.a = azscope.a }",
				additions: aliasedCopy, "m/" + additions: guard,
				"m/" + overrides: `scope = { source = "example.com/corp/azscope" version = "~> 1.0" configuration_aliases = [scope.a] }`,
			},
		},
		"the user's own azscope block, where it is the same": {
			given: files{"main.tf": requiring(ownSource) + defaultBlock + group + ownGroup + "provider \"azscope\" {\n tenant_id=\"default\"\n policy_api_version = \"2023-04-01\"\n}"},
			want:  files{overrides: adopted},
		},
		"a map keeps its other providers, and an unused alias is not passed": {
			given: files{
				"main.tf":                      aliasedBlock + calling("m", "example/m/azurerm", "providers = { azurerm = azurerm.a, azurerm.unused = azurerm, azapi = azapi.x }"),
				".terraform/modules/m/main.tf": group, ".terraform/modules/modules.json": manifest,
			},
			want: files{
				overrides: `module "m" { providers = { azurerm = azurerm.a azurerm.unused = azurerm azapi = azapi.x azscope = azscope.a } }`,
				additions: aliasedCopy, ".terraform/modules/m/" + overrides: requirement + " " + adopted,
			},
		},
		"an empty block asks for a configuration": {
			given: files{"main.tf": defaultBlock + calling("m", "./m", "providers = { azurerm.a = azurerm }"), "m/main.tf": `provider "azurerm" { alias = "a" }` + "\n" + aliasedGroup},
			want: files{
				overrides: "azscope.a = azscope }", additions: defaultCopy,
				"m/" + overrides: "configuration_aliases = [azscope.a]", "m/" + additions: guard,
			},
		},
		"a module's own block with no settings does not inherit the root's": {
			given: files{"main.tf": defaultBlock + calling("m", "./m"), "m/main.tf": "provider \"azurerm\" {\n features {}\n}\n" + group},
			want:  files{overrides: guardSet, additions: defaultCopy, "m/" + overrides: adopted, "m/" + additions: `provider "azscope" { features {} }`},
		},
		"a module with nothing to adopt is left alone": {
			given: files{"main.tf": group + calling("m", "./m"), "m/main.tf": defaultBlock},
			want:  files{overrides: adopted},
		},
		"one of each type, as azurerm takes it": {given: files{"main.tf": acctest.Estate(t)}, want: files{overrides: `resource "azurerm_role_assignment"`}},
		"a test whose provider block has no settings, like the root's": {
			given: files{"main.tf": group, "tests/a.tftest.hcl": "provider \"azurerm\" {\n features {}\n}"},
			want:  files{overrides: adopted},
		},
		"a test that mocks both providers": {
			given: files{"main.tf": group, "tests/a.tftest.hcl": "mock_provider \"azurerm\" {}\nmock_provider \"azscope\" {}"},
			want:  files{overrides: adopted},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, test.given)
			if len(test.want) > 0 {
				expectAll(t, f.fail(append(test.flags, "-check")...), "Not adopted:")
			}
			f.succeed(test.flags...)
			after := f.read()
			for path, content := range after {
				if want, isWanted := test.want[path]; isWanted {
					expectAll(t, content, want)
				} else if content != test.given[path] {
					t.Errorf("it wrote %s:\n%s", path, content)
				}
			}
			if len(after) != len(test.given)+len(test.want) {
				t.Errorf("the files are %v", slices.Sorted(maps.Keys(after)))
			}

			expectAll(t, f.succeed(test.flags...), "No file needed to change")
			f.succeed(append(test.flags, "-check")...)
			f.expectFiles(after)
			f.succeed("-undo")
			f.expectFiles(test.given)
		})
	}
}

func TestItAdoptsEveryAliasAndReportsWhatStays(t *testing.T) {
	t.Parallel()
	aliases := slices.Concat(slices.Collect(maps.Values(provider.Aliases()))...)
	config := defaultBlock + "resource \"azurerm_subnet\" \"a\" {}\nresource \"azurerm_subnet\" \"b\" {}\ndata \"azurerm_management_group\" \"c\" {}\nresource \"random_id\" \"d\" {}\n"
	want := []string{"stays azurerm_subnet (2 blocks)", "stays data.azurerm_management_group (1 block)", fmt.Sprintf("Adopted %d blocks, and left 3 with azurerm.", len(aliases))}
	for _, alias := range aliases {
		config += fmt.Sprintf("resource %q \"x\" {}\n", alias)
		want = append(want, "adopted "+alias+".x (azurerm -> azscope)")
	}
	expectAll(t, newFolder(t, files{"main.tf": config}).succeed(), want...)
}

func TestItFollowsLaterEdits(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": defaultBlock + calling("m", "./m"), "m/main.tf": group})
	f.succeed()

	// git may check the files out with CRLF.
	f.write(files{additions: "\uFEFF" + strings.ReplaceAll(f.read()[additions], "\n", "\r\n")})
	f.succeed("-check")

	f.write(files{"own.tf": ownGroup, "main.tf": `provider "azurerm" { tenant_id = "changed" }` + "\n" + calling("m", "./m")})
	expectAll(t, f.fail("-check"), "out of date: "+additions)
	f.succeed()
	expectAll(t, f.read()[additions], `"changed"`)

	// The provider block outlives the last adopted block, whose delete needs it.
	f.write(files{"m/main.tf": ""})
	expectAll(t, f.succeed(), "Removed m/"+overrides, "Removed m/"+additions)
	expectAll(t, f.read()[additions], `"changed"`)

	expectAll(t, f.fail("-undo"), "own.tf:1: azscope_management_group.own, which is azscope's already", "differ in tenant_id")
	f.write(files{"own.tf": ownGroup + requiring(ownSource) + `provider "azscope" { tenant_id = "changed" }`})
	expectAll(t, f.succeed("-undo"), "Removed "+overrides, "Removed "+additions)
}

func TestProviderBlocksOutliveTheLastAdoptedBlockAcrossAnUndo(t *testing.T) {
	t.Parallel()
	aliasedOwn := `provider "azscope" { alias = "own" }` + "\n" + `resource "azscope_management_group" "own" { provider = azscope.own }`
	for _, own := range []string{"", requiring(ownSource), requiring(ownSource) + aliasedOwn} {
		f := newFolder(t, files{"main.tf": defaultBlock + own, ".terraform.lock.hcl": lockEntry})
		f.succeed()
		expectAll(t, f.read()[additions], defaultCopy)
	}
}

func TestAModulesOwnProviderBlockOutlivesItsLastAdoptedBlock(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": calling("m", "./m"), "m/main.tf": defaultBlock + group})
	f.succeed()
	f.write(files{"m/main.tf": defaultBlock})
	f.succeed()
	expectAll(t, f.read()["m/"+additions], defaultCopy)
	f.succeed("-check")
}

func TestCheckNoticesThatInitReplacedAModule(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": group + calling("m", "example/m/azurerm"), ".terraform/modules/m/main.tf": group, ".terraform/modules/modules.json": manifest})
	f.succeed()
	check(t, os.Remove(filepath.Join(f.dir, ".terraform/modules/m", overrides)))
	output := f.fail("-check")
	if expectAll(t, output, "Not adopted: module.m.azurerm_management_group.g"); strings.Count(output, "Not adopted") != 1 {
		t.Errorf("it printed:\n%s", output)
	}
}

func TestUndoNeedsNoInit(t *testing.T) {
	t.Parallel()
	given := files{"main.tf": group + calling("m", "example/m/azurerm")}
	f := newFolder(t, given)
	f.write(files{".terraform/modules/m/main.tf": group, ".terraform/modules/modules.json": manifest})
	f.succeed()
	check(t, os.RemoveAll(filepath.Join(f.dir, ".terraform")))
	f.succeed("-undo")
	f.expectFiles(given)
}

// init links to a module that is named by an absolute path, so others may use the same folder.
func TestALinkedModuleIsLocal(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": calling("m", "/anywhere"), "real/main.tf": group, ".terraform/modules/modules.json": manifest})
	check(t, os.Symlink(filepath.Join(f.dir, "real"), filepath.Join(f.dir, ".terraform/modules/m")))
	f.succeed()
	expectAll(t, f.read()["real/"+additions], guard)
}

func TestASecretIsNamedAndNeverPrinted(t *testing.T) {
	t.Parallel()
	output := newFolder(t, files{"main.tf": group + "provider \"azurerm\" {\n client_secret = \"hunter2\"\n oidc_token = var.token\n}"}).succeed()
	expectAll(t, output, "main.tf:3: client_secret is written out")
	if strings.Contains(output, "hunter2") || strings.Contains(output, "oidc_token") {
		t.Errorf("it printed:\n%s", output)
	}
}

func TestTheCopyOfASecretIsAsPrivateAsItsFile(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such permissions")
	}
	// Only their owner may read the files that a folder writes.
	f := newFolder(t, files{"main.tf": group + `provider "azurerm" { client_secret = trimspace("hunter2") }`})
	expectPrivate := func() {
		t.Helper()
		info, err := os.Stat(filepath.Join(f.dir, additions))
		check(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("the copy's mode is %v", info.Mode())
		}
	}
	f.succeed()
	expectPrivate()

	// The same holds when it is put back, after a write that fails.
	f.write(files{"main.tf": defaultBlock + aliasedBlock + aliasedGroup, fmt.Sprintf(".%s.%d/kept", overrides, os.Getpid()): ""})
	expectAll(t, f.fail(), "changing "+overrides)
	expectPrivate()
}
