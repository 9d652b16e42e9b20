package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestItStopsWithNothingWritten(t *testing.T) {
	t.Parallel()
	passA := calling("m", "./m", "providers = { azurerm = azurerm.a }")
	for name, test := range map[string]struct {
		given files
		want  string
	}{
		"no configuration":       {files{"README.md": ""}, "Run it in a root module"},
		"a syntax error":         {files{"main.tf": group + calling("m", "./m"), "m/bad.tf": "\n\nresource {{"}, "m/bad.tf:3: "},
		"a syntax error in JSON": {files{"main.tf": group, "bad.tf.json": "{\n\"resource\": ,}"}, "bad.tf.json:2: "},
		"no init":                {files{"main.tf": group + calling("m", "example/m/azurerm")}, `main.tf:2: module "m" is not installed`},
		"a broken manifest":      {files{"main.tf": group, ".terraform/modules/modules.json": "{"}, "modules.json, which init writes"},
		"a module calls itself":  {files{"main.tf": group + calling("m", "./")}, "calls a module that calls it"},
		"a computed provider":    {files{"main.tf": `resource "azurerm_management_group" "g" { provider = f(1) }`}, "main.tf:1: expected a provider's name"},

		"a file of the user's with the same name": {files{"main.tf": group, overrides: "# Mine."}, overrides + " exists, and azscope-adopt did not write it"},
		"a .tofu file with the same name":         {files{"main.tf": group, "azscope_adopt_override.tofu": ""}, "would hide " + overrides},
		"a .tofu file that makes a difference":    {files{"main.tf": group, "provider.tofu": defaultBlock}, "-cli terraform or -cli tofu"},
		"a source that is one provider to Terraform and two to OpenTofu": {
			files{"main.tf": defaultBlock + calling("m", "./m"), "m/main.tf": requiring(`azurerm = { source = "registry.terraform.io/hashicorp/azurerm" }`) + group},
			"-cli terraform or -cli tofu",
		},
		"a later override sets the provider": {
			files{"main.tf": group + aliasedBlock, "override.tf": aliasedGroup}, "override.tf:1: azurerm_management_group.g would stay with azurerm",
		},
		"a later override sets the map": {
			files{"main.tf": aliasedBlock + passA, "z_override.tf.json": `{"module": {"m": {"providers": {"azurerm": "azurerm.a"}}}}`, "m/main.tf": group},
			"z_override.tf.json:1: module.m would not be passed azscope",
		},

		"an azurerm from another source": {files{"main.tf": requiring(`azurerm = { source = "corp/azurerm" }`) + group}, `belongs to the provider "corp/azurerm"`},
		"two names for azurerm":          {files{"main.tf": requiring(`arm = { source = "hashicorp/azurerm" }`) + defaultBlock + group}, `also required as "arm"`},
		"the name azscope is taken":      {files{"main.tf": requiring(`azscope = { source = "corp/other" }`) + group}, `stands for the provider "corp/other"`},
		"two sources for azscope": {
			files{"main.tf": requiring(ownSource) + calling("m", "./m"), "m/main.tf": requiring(`azscope = { source = "corp/azscope" }`) + group}, "Make them the same",
		},
		"an unknown provider argument": {files{"main.tf": group + `provider "azurerm" { metadata_url = "x" }`}, "main.tf:2: azscope does not know the argument metadata_url"},
		"an unknown provider block":    {files{"main.tf": group + "provider \"azurerm\" {\n _ {}\n}"}, "main.tf:3: azscope does not know the block _"},
		"an alias that nothing gives":  {files{"main.tf": aliasedBlock + calling("m", "./m"), "m/main.tf": aliasedGroup}, "module.m neither configures azurerm.a nor is passed it"},
		"an empty block that is passed nothing": {
			files{"main.tf": defaultBlock + calling("m", "./m"), "m/main.tf": group + `provider "azurerm" {}`}, "m/main.tf:2: this empty block",
		},
		"a module's own block that is also passed": {files{"main.tf": aliasedBlock + passA, "m/main.tf": group + defaultBlock}, "is also passed one"},

		"the user's azscope block differs": {
			files{"main.tf": requiring(ownSource) + defaultBlock + group + "provider \"azscope\" {\n tenant_id = \"other\"\n use_msi = true\n}"},
			"may differ in tenant_id, use_msi",
		},
		"the user's azscope block is alike, but in another module": {
			files{
				"main.tf":   `provider "azurerm" { tenant_id = var.tenant }` + "\n" + calling("m", "./m"),
				"m/main.tf": requiring(ownSource) + group + `provider "azscope" { tenant_id = var.tenant }`,
			}, "to the azscope block at m/main.tf:7",
		},
		"the user's map passes another azscope": {
			files{"main.tf": requiring(ownSource) + aliasedBlock + calling("m", "./m", "providers = { azurerm = azurerm.a, azscope = azscope }"), "m/main.tf": requiring(ownSource) + group},
			"to azscope with no provider block",
		},
		"the user's map passes another instance": {
			files{
				"main.tf":   requiring(ownSource) + aliasedBlock + calling("m", "./m", `providers = { azurerm = azurerm.a["x"], azscope = azscope.a["y"] }`),
				"m/main.tf": requiring(ownSource) + group,
			}, "may differ in the instance key",
		},
		"the user's azscope resource would gain azurerm's settings": {
			files{"main.tf": defaultBlock + group + calling("m", "./m"), "m/main.tf": requiring(ownSource) + ownGroup},
			"module.m.azscope_management_group.own, which is azscope's already",
		},

		"an import block names azurerm": {
			files{"main.tf": aliasedGroup + aliasedBlock + "import {\n to = azurerm_management_group.g[each.key]\n provider = azurerm.a\n}"}, "main.tf:8: an import block's provider",
		},
		"a test mocks only azurerm": {files{"main.tf": group, "tests/a.tftest.hcl": `mock_provider "azurerm" {}`}, "tests/a.tftest.hcl:1: this test replaces azurerm's"},
		"a test leaves out the root's settings": {
			files{"main.tf": group + defaultBlock, "a.tftest.hcl": `provider "azurerm" {}`}, "a.tftest.hcl:1: this test replaces azurerm's",
		},
		"a test's run passes only azurerm": {
			files{"main.tf": group, "a.tftest.hcl": "run \"r\" {\n providers = { azurerm = azurerm.mock }\n}"}, "a.tftest.hcl:2: this test replaces azurerm's",
		},
		"an argument that azscope lacks": {
			files{"main.tf": "resource \"azurerm_management_group\" \"g\" {\n colour = 1\n}"}, `main.tf:2: azscope would ignore this part of azurerm_management_group.g. An argument named "colour"`,
		},
		"an argument that azscope lacks, in a dynamic block": {
			files{"main.tf": "resource \"azurerm_role_definition\" \"r\" {\n dynamic \"permissions\" {\n for_each = []\n content { colour = 1 }\n }\n}"}, "main.tf:4: azscope would ignore",
		},
		"a dynamic block that azscope lacks": {
			files{"main.tf": "resource \"azurerm_role_definition\" \"r\" {\n dynamic \"colour\" {}\n}"}, "It has no colour block",
		},
		"an argument that a module lacks": {files{"main.tf": calling("m", "./m", "colour = 1"), "m/main.tf": group}, "main.tf:3: module.m would ignore this"},
		"a shared module whose own modules differ": {
			files{
				"main.tf": calling("a", "./m") + calling("b", "./m"), "m/main.tf": group + calling("d", "example/d/azurerm", "providers = { azurerm = azurerm }"),
				".terraform/modules/a.d/main.tf": group, ".terraform/modules/b.d/main.tf": "",
				".terraform/modules/modules.json": `{"Modules":[{"Key":"a.d","Dir":".terraform/modules/a.d"},{"Key":"b.d","Dir":".terraform/modules/b.d"}]}`,
			}, "another call of m needs other overrides",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, test.given)
			expectAll(t, f.fail(), "no file changed", test.want)
			expectAll(t, f.fail("-check"), test.want)
		})
	}
}

func TestAWriteThatFailsHalfwayIsTakenBack(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": defaultBlock + group})
	f.succeed()
	// A folder is in the way of the last file's temporary name. A lack of permission would not stop root.
	f.write(files{"main.tf": aliasedBlock + group + calling("m", "./m"), "m/main.tf": group, fmt.Sprintf("m/.%s.%d/kept", overrides, os.Getpid()): ""})
	expectAll(t, f.fail(), "no file changed", "changing m/"+overrides)
}

func TestAMistakenCommandLine(t *testing.T) {
	t.Parallel()
	f := newFolder(t, files{"main.tf": group})
	for args, want := range map[string]string{
		"-chek": "-help lists the flags", "undo": `unexpected argument "undo"`, "-check -undo": "not both", "-cli pulumi": "use terraform or tofu",
	} {
		expectAll(t, f.fail(strings.Fields(args)...), want)
	}
}
