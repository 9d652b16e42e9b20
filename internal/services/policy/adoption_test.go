package policy_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

var (
	policyTypes = []string{
		"azurerm_policy_definition", "azurerm_policy_set_definition", "azurerm_management_group_policy_assignment",
		"azurerm_subscription_policy_assignment", "azurerm_resource_group_policy_assignment", "azurerm_resource_policy_assignment",
	}
	estateBlock     = regexp.MustCompile(`(?ms)^(locals|resource "azurerm_\w*policy).*?^}\n`)
	resourceHeader  = regexp.MustCompile(`resource "(azurerm_(\w*)(policy_\w+))" "(\w+)"`)
	assignmentScope = regexp.MustCompile(`(_assignment" "\w+" \{\n  name .*\n)  \w+_id `)
)

// policyEstate is the policy part of the configuration that azurerm applied.
func policyEstate(t *testing.T) string {
	t.Helper()
	config := strings.Join(estateBlock.FindAllString(acctest.Estate(t), -1), "")
	return replaced(t, config, "azurerm_management_group.platform.id", `"`+platform+`"`)
}

// movedEstate renames every resource to its azscope type, with a moved block.
func movedEstate(config string) string {
	config = assignmentScope.ReplaceAllString(config, "$1  scope ")
	for _, header := range resourceHeader.FindAllStringSubmatch(config, -1) {
		from, kind, name := header[1]+"."+header[4], "azscope_"+header[3], header[2]+header[4]
		config = strings.NewReplacer(header[0], fmt.Sprintf("resource %q %q", kind, name), from+".", kind+"."+name+".").Replace(config)
		config += fmt.Sprintf("moved {\n  from = %s\n  to = %s.%s\n}\n", from, kind, name)
	}
	return config
}

func TestAdoption(t *testing.T) {
	t.Parallel()
	state := func(version string) string { return acctest.EstateState(t, version, policyTypes...) }
	for name, c := range map[string]struct {
		cli           acctest.CLI
		config, state string
	}{
		"one line from 3.57 on the oldest Terraform": {acctest.OldestTerraform, acctest.WithProviderLine(policyEstate(t)), state("3.57.0")},
		"one line from 4.74 on OpenTofu":             {acctest.OpenTofu, acctest.WithProviderLine(policyEstate(t)), state("4.74.0")},
		"one line from 5":                            {acctest.Terraform, acctest.WithProviderLine(asVersion5(policyEstate(t))), stateAsVersion5(t, state("4.74.0"))},
		"moved from 3.57 on OpenTofu":                {acctest.OpenTofu, movedEstate(policyEstate(t)), state("3.57.0")},
		"moved from 4.74":                            {acctest.Terraform, movedEstate(policyEstate(t)), state("4.74.0")},
		"moved from 5":                               {acctest.Terraform, movedEstate(asVersion5(policyEstate(t))), stateAsVersion5(t, state("4.74.0"))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, armsim.Instant(), acctest.Options{CLI: c.cli})
			if err := f.tenant.SeedEstate([]byte(acctest.EstateState(t, "4.74.0"))); err != nil {
				t.Fatal(err)
			}
			// With this, Terraform does not start azurerm merely to read its schema.
			f.WriteFile("terraform.tfstate", replaced(t, c.state, "registry.terraform.io/hashicorp/azurerm", provider.Address))
			f.Write(c.config)
			f.Plan("-refresh=false").ExpectEmpty()
			f.Apply().ExpectEmpty()
			acctest.ExpectNoWrites(t, f.tenant)
			for address, instance := range f.State() {
				if strings.Contains(instance.Text("metadata"), "createdBy") || instance.Text("created_by") == "" {
					t.Errorf("%s has the metadata %s and created_by %q", address, instance.Text("metadata"), instance.Text("created_by"))
				}
			}

			// The first edits keep what Azure generated, which exemptions and grants point at.
			generated := func() string {
				return column(f.stored(platform+sets+"tags").Get("properties", "policyDefinitions"), "policyDefinitionReferenceId") + " " +
					f.stored(platform+assignments+"tags").Get("identity", "principalId").Text()
			}
			before := generated()
			f.edit(`"Owner"`, `"Team"`, "Tag it.", "Please tag it.")
			if changes := f.Apply().ExpectNoWarning().Changes; len(changes) != 2 || len(f.tenant.Writes()) != 2 || generated() != before {
				t.Errorf("two edits planned %v, and turned the IDs %s into %s", changes, before, generated())
			}
		})
	}
}

// asVersion5 follows azurerm 5, in which a set in a management group has a type of its own.
func asVersion5(config string) string {
	return strings.NewReplacer(`"azurerm_policy_set_definition" "tags"`, `"azurerm_management_group_policy_set_definition" "tags"`,
		"azurerm_policy_set_definition.tags", "azurerm_management_group_policy_set_definition.tags").Replace(config)
}

// stateAsVersion5 also gives the other set schema version 1, which has no management_group_id. azurerm 5.2 stores no
// resource identity for these types, but it is adding them type by type, so each instance gets one.
func stateAsVersion5(t *testing.T, state string) string {
	t.Helper()
	file, err := policyjson.Stored(state)
	if err != nil {
		t.Fatal(err)
	}
	for _, resource := range file.Get("resources").Items() {
		switch text := resource.String(); resource.Get("type").Text() + "." + resource.Get("name").Text() {
		case "azurerm_policy_set_definition.tags":
			state = replaced(t, state, text, replaced(t, text, "azurerm_policy_set", "azurerm_management_group_policy_set"))
		case "azurerm_policy_set_definition.regions":
			state = replaced(t, state, text, replaced(t, text, `"schema_version":0`, `"schema_version":1`, `"management_group_id":null,`, ``))
		}
	}
	return asVersion5(replaced(t, state, `"identity_schema_version":0`, `"identity_schema_version":0,"identity":{"name":"x","scope":"y"}`))
}

func TestAzurermTakesTheStateBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, armsim.Instant(), acctest.Options{CLI: acctest.Terraform, Azurerm: true})
	config := asVersion5(policyEstate(t))
	f.Write(acctest.WithProviderLine(config))
	f.Apply()
	config = replaced(t, config, `"Owner"`, `"Team"`, "Tag it.", "Please tag it.", "Require a tag", "Require one tag")
	f.Write(acctest.WithProviderLine(config))
	f.Apply()

	// This type alone has a newer schema version here than in azurerm 4, so it goes back by import.
	const regions = "azurerm_policy_set_definition.regions"
	f.Run("state", "rm", regions).ExpectSuccess()
	env, err := f.tenant.TLSEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(f.Env, env)
	f.Write(acctest.AzurermBlock + config + "import {\n  to = " + regions + "\n  id = \"" + subscription + sets + "regions\"\n}\n")
	f.Init()
	f.Plan().ExpectEmpty()
}

func TestImportUnderAzurermsNames(t *testing.T) {
	f := start(t)
	if err := f.tenant.SeedEstate([]byte(acctest.EstateState(t, "4.74.0"))); err != nil {
		t.Fatal(err)
	}
	f.WriteFile("terraform.tfstate", stateAsVersion5(t, acctest.EstateState(t, "4.74.0", policyTypes...)))
	var imports strings.Builder
	for address, instance := range f.State() {
		fmt.Fprintf(&imports, "import {\n to = %s\n id = %q\n}\n", address, instance.Text("id"))
	}
	f.WriteFile("terraform.tfstate", "")
	f.Write(acctest.WithProviderLine(asVersion5(policyEstate(t))) + imports.String())
	f.Plan().ExpectEmpty().ExpectNoWarning()

	f.edit("/resourceGroups/rg-files"+assignments, assignments)
	f.TryPlan().ExpectError("does not fit resource_group_id")

	// Terraform can write the configuration itself.
	f.Write("")
	f.WriteFile("imports.tf", fmt.Sprintf(strings.Repeat("import {\n to = %s\n id = %q\n}\n", 3),
		definitionAddress, platform+definitions+"require-tag", setAddress, platform+sets+"tags", assignmentAddress, platform+assignments+"tags"))
	f.Plan("-generate-config-out=generated.tf").ExpectEmpty()
	f.Plan().ExpectEmpty()
}
