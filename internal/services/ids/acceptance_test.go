package ids_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// offlineWorkspace points the provider at a simulator but gives it no credentials and no subscription.
// The test fails if the simulator sees any request.
func offlineWorkspace(t *testing.T, cli acctest.CLI) *acctest.Workspace {
	t.Helper()
	tenant := silentTenant(t)
	env := acctest.Env{"ARM_METADATA_HOSTNAME": tenant.Env()["ARM_METADATA_HOSTNAME"], "ARM_USE_CLI": "false"}
	return acctest.NewWorkspace(t, env, acctest.Options{CLI: cli})
}

func silentTenant(t *testing.T) *armsim.Tenant {
	t.Helper()
	tenant := acctest.Simulated(t, armsim.Instant())
	t.Cleanup(func() {
		for _, request := range tenant.Requests() {
			t.Errorf("the simulator saw %s %s", request.Method, request.Path)
		}
	})
	return tenant
}

func onEachCLI(t *testing.T, clis []acctest.CLI, test func(*testing.T, *acctest.Workspace)) {
	t.Helper()
	for _, cli := range clis {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, offlineWorkspace(t, cli))
		})
	}
}

const dataSources = `
provider "azscope" {
  subscription_id = "` + guid + `"
}

data "azscope_resource_id" "parsed" {
  for_each    = local.ids
  resource_id = each.value
}
data "azscope_resource_id" "rebuilt" {
  for_each           = { for key, parsed in data.azscope_resource_id.parsed : key => parsed if key != "tenant" }
  parent_id          = "${each.value.parent_id}/"
  full_resource_type = lower(each.value.full_resource_type)
  name               = each.value.name
}
output "parsed" { value = data.azscope_resource_id.parsed }
output "rebuilt" { value = data.azscope_resource_id.rebuilt }

data "azscope_resource_id" "expected" {
  resource_id   = "` + subnet + `"
  expected_type = "microsoft.network/virtualnetworks/subnets@2024-05-01"
}
data "azscope_resource_id" "in_default" {
  resource_group_name = "RG"
  full_resource_type  = "` + networkType + `"
  name                = "Net"
}
data "azscope_resource_id" "in_other" {
  subscription_id    = "/subscriptions/` + otherGUID + `"
  full_resource_type = "` + lockType + `"
  name               = "Keep"
}

data "azscope_subscription_id" "default" {}
data "azscope_subscription_id" "built" { subscription_id = upper("` + otherGUID + `") }
data "azscope_subscription_id" "parsed" { resource_id = "SUBSCRIPTIONS/` + otherGUID + `/" }
data "azscope_resource_group_id" "default" { name = "RG" }
data "azscope_resource_group_id" "built" {
  subscription_id = "` + otherGUID + `"
  name            = "RG"
}
data "azscope_resource_group_id" "parsed" { resource_id = "` + group + `/" }
data "azscope_management_group_id" "built" { name = "Platform" }
data "azscope_management_group_id" "parsed" { resource_id = "` + platform + `/" }

module "facts" {
  source    = "./facts"
  subnet_id = "` + subnet + `"
}
output "names" { value = module.facts.names }
output "related" { value = [module.facts.virtual_network_id, module.facts.security_group_id] }
`

func TestDataSources(t *testing.T) {
	t.Parallel()
	onEachCLI(t, acctest.CLIs, func(t *testing.T, w *acctest.Workspace) {
		w.WriteFile("facts/main.tf", readExample(t, "modules", "subnet-facts", "main.tf"))
		w.Write(untidyIDs(t) + dataSources)
		w.Apply().ExpectNoWarning()
		w.Plan("-detailed-exitcode")

		want := wantAttributes()
		expectOutput(t, w, "parsed", want)
		delete(want, "tenant")
		for key, rebuilt := range want { // Arguments come back as given.
			rebuilt.ParentID, rebuilt.FullResourceType = rebuilt.ParentID+"/", text(strings.ToLower(string(rebuilt.FullResourceType)))
			want[key] = rebuilt
		}
		expectOutput(t, w, "rebuilt", want)

		const other = "/subscriptions/" + otherGUID
		for address, values := range map[string]map[string]string{
			"resource_id.expected":       {"id": subnet},
			"resource_id.in_default":     {"id": network, "subscription_id": guid, "parent_id": group},
			"resource_id.in_other":       {"id": other + lockSuffix, "subscription_id": other, "resource_group_name": ""},
			"subscription_id.default":    {"id": subscription, "subscription_id": guid},
			"subscription_id.built":      {"id": other, "subscription_id": strings.ToUpper(otherGUID)},
			"subscription_id.parsed":     {"id": other, "subscription_id": otherGUID},
			"resource_group_id.default":  {"id": group, "subscription_id": guid},
			"resource_group_id.built":    {"id": other + "/resourceGroups/RG", "subscription_scope": other},
			"resource_group_id.parsed":   {"id": group, "name": "RG", "resource_group_name": "RG", "subscription_id": guid},
			"management_group_id.built":  {"id": platform},
			"management_group_id.parsed": {"id": platform, "name": "Platform", "management_group_name": "Platform"},
		} {
			w.ExpectAttributes("data.azscope_"+address, values)
		}

		expectOutput(t, w, "names", map[string]string{
			"subscription_id": guid, "resource_group_name": "RG", "virtual_network_name": "Net", "subnet_name": "Sub",
		})
		expectOutput(t, w, "related", []string{network, group + "/providers/Microsoft.Network/networkSecurityGroups/Sub-nsg"})
	})
}

func TestFunctionsInAChildModule(t *testing.T) {
	t.Parallel()
	onEachCLI(t, []acctest.CLI{acctest.Terraform, acctest.OpenTofu}, func(t *testing.T, w *acctest.Workspace) {
		w.WriteFile("child/main.tf", acctest.RequiredProviders+untidyIDs(t)+`
			output "parsed" { value = { for key, id in local.ids : key => provider::azscope::parse_resource_id(id) } }
			output "built" {
			  value = provider::azscope::resource_id("`+guid+`", "RG", "`+subnetType+`", ["Net", "Sub"]...)
			}`)
		w.Write(`
			module "child" { source = "./child" }
			output "parsed" { value = module.child.parsed }

			resource "terraform_data" "later" { input = module.child.built }
			output "late" {
			  value = [provider::azscope::parse_resource_id(terraform_data.later.output, %q, %q).parent_id]
			}`, lockType, subnetType)
		w.Apply().ExpectNoWarning()
		expectOutput(t, w, "parsed", wantAttributes())
		expectOutput(t, w, "late", []string{network})

		w.Write(`
			output "slash" { value = provider::azscope::resource_id(%[1]q, "RG", %[2]q, ["Net", "a/b"]...) }
			output "count" { value = provider::azscope::tenant_resource_id(%[2]q) }
			output "type" { value = provider::azscope::parse_resource_id("/", %[2]q) }`, guid, subnetType)
		w.TryPlan().
			ExpectError(`"names" parameter`, `"a/b"`).
			ExpectError(`"type" parameter`, "expected 2, got 0").
			ExpectError(`"id" parameter`, "has the type Microsoft.Resources/tenants")
	})
}

func TestCredentialsAreLeftUnusedAndAnUnknownIDWaitsForApply(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, silentTenant(t).Env(), acctest.Options{})
	w.Write(`
		resource "terraform_data" "later" { input = %q }
		data "azscope_resource_id" "late" { resource_id = terraform_data.later.output }
		data "azscope_subscription_id" "current" {}`, subnet)
	w.Apply()
	w.ExpectAttributes("data.azscope_resource_id.late", map[string]string{"parent_id": network})
	w.ExpectAttributes("data.azscope_subscription_id.current", map[string]string{"subscription_id": armsim.DefaultSubscription})
}

// A function's example opens with a comment that gives the value of its one output.
func TestFunctionExamplesGiveWhatTheySay(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob(acctest.Repository("examples", "functions", "*resource_id*"))
	if err != nil || len(folders) != 9 {
		t.Fatalf("found the examples %q, %v; want nine", folders, err)
	}
	w := offlineWorkspace(t, acctest.Terraform)
	want := map[string]string{}
	var root strings.Builder
	for _, folder := range folders {
		name := filepath.Base(folder)
		example := readExample(t, "functions", name, "function.tf")
		firstLine, _, _ := strings.Cut(example, "\n")
		if value, ok := strings.CutPrefix(firstLine, "# "); ok {
			want[name] = value
			w.WriteFile(name+"/main.tf", acctest.RequiredProviders+example)
			fmt.Fprintf(&root, "module %[1]q { source = \"./%[1]s\" }\noutput %[1]q { value = one(values(module.%[1]s)) }\n", name)
		}
	}
	w.Write(root.String())
	w.Apply()
	for name, value := range want {
		if got := w.Output(name); got != value {
			t.Errorf("%s gives %s, but its example says %s", name, got, value)
		}
	}
}

func readExample(t *testing.T, elements ...string) string {
	t.Helper()
	example, err := os.ReadFile(filepath.Join(acctest.Repository("examples"), filepath.Join(elements...)))
	if err != nil {
		t.Fatal(err)
	}
	return string(example)
}
