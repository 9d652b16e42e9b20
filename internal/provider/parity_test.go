package provider_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// leavesOf gives every value of an instance by its path, nulls and empty collections included.
func leavesOf(t *testing.T, instance acctest.Instance) map[string]string {
	t.Helper()
	leaves := map[string]string{}
	var add func(path string, value policyjson.Value)
	add = func(path string, value policyjson.Value) {
		for _, field := range value.Fields() {
			add(strings.TrimPrefix(path+"."+field.Key, "."), field.Value)
		}
		for i, item := range value.Items() {
			add(fmt.Sprintf("%s.%d", path, i), item)
		}
		switch document, err := policyjson.Stored(value.Text()); {
		case value.Kind() == policyjson.Array:
			leaves[path] = fmt.Sprintf("%d items", len(value.Items()))
		case err == nil && document.Kind() == policyjson.Object:
			// The order of keys may differ, and Azure's audit keys have attributes of their own here.
			leaves[path] = "the JSON object " + policyjson.Metadata.Key(document)
		case path == "policy_assignment_id":
			leaves[path] = strings.ToLower(value.String()) // Azure lowers a remediation's, and azscope keeps what was written.
		case value.Kind() != policyjson.Object:
			leaves[path] = value.String()
		}
	}
	add("", must(policyjson.Stored(string(must(json.Marshal(instance.Attributes))))))
	return leaves
}

// expectValuesOf fails the test for each value in want that got lacks, or has otherwise.
func expectValuesOf(t *testing.T, when string, got, want map[string]acctest.Instance) {
	t.Helper()
	for _, address := range slices.Sorted(maps.Keys(want)) {
		have, leaves := leavesOf(t, got[address]), leavesOf(t, want[address])
		for _, path := range slices.Sorted(maps.Keys(leaves)) {
			if have[path] != leaves[path] {
				t.Errorf("%s: %s.%s is %s, want %s", when, address, path, have[path], leaves[path])
			}
		}
	}
}

// showJoinedSubscription allows for the one real change after a create: the estate's association moves a subscription into
// a group, which azurerm too would see only at the next refresh.
func showJoinedSubscription(created, later map[string]acctest.Instance, prefix string) {
	group := prefix + "_management_group.platform"
	created[group].Attributes["subscription_ids"] = later[group].Attributes["subscription_ids"]
}

// azurerm reads the objects by import, since creating them would take it minutes of fixed waits.
func TestEveryAttributeOfAnAliasIsAsAzurermGivesIt(t *testing.T) {
	t.Parallel()
	config := acctest.Estate(t) + string(must(os.ReadFile("testdata/beside-the-estate.tf")))
	for _, aliases := range provider.Aliases() {
		for _, alias := range aliases {
			if !strings.Contains(config, `resource "`+alias+`"`) {
				t.Errorf("add %s to testdata/beside-the-estate.tf", alias)
			}
		}
	}
	tenant := acctest.Simulated(t, armsim.Instant())
	ours := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: acctest.Terraform})
	ours.Write(acctest.WithProviderLine(config))
	ours.Apply()
	created := ours.State()

	theirs := acctest.NewWorkspace(t, must(tenant.TLSEnv(t.TempDir())), acctest.Options{CLI: acctest.Terraform, Azurerm: true})
	var imports strings.Builder
	for address, instance := range created {
		fmt.Fprintf(&imports, "import {\n to = %s\n id = %q\n}\n", address, instance.Text("id"))
	}
	theirs.Write(acctest.AzurermBlock + config + imports.String())
	theirs.AllowWarning("Argument is deprecated", "azurerm_policy_set_definition.tags")
	if len(theirs.Plan("-out=saved").ExpectEmpty().Changes) > 0 {
		t.FailNow()
	}
	theirs.Apply("saved")
	want := theirs.State()
	if len(want) != len(created) {
		t.Fatalf("azurerm holds %d of the %d resources", len(want), len(created))
	}
	showJoinedSubscription(created, want, "azurerm")
	expectValuesOf(t, "new", created, want)

	// With this, Terraform does not start azurerm merely to read its schema.
	ours.WriteFile("terraform.tfstate", strings.ReplaceAll(theirs.ReadFile("terraform.tfstate"), "registry.terraform.io/hashicorp/azurerm", provider.Address))
	for _, refresh := range []string{"-refresh=false", "-refresh=true"} {
		ours.Apply(refresh).ExpectEmpty()
		expectValuesOf(t, "adopted with "+refresh, ours.State(), want)
	}
}

// An output may hold any attribute, so one that a refresh changes makes the plan after an apply not empty.
func TestARefreshChangesNoAttributeOfANewObject(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, acctest.Simulated(t, armsim.Instant()).Env(), acctest.Options{})
	w.Write(strings.ReplaceAll(underOwnNames(acctest.Estate(t)), "[azurerm_", "[azscope_") + `
output "identity" { value = azscope_policy_assignment.management_group.identity }`)
	w.Apply()
	created := w.State()
	w.Run("plan", "-detailed-exitcode").ExpectSuccess()
	w.Apply("-refresh-only")
	refreshed := w.State()
	showJoinedSubscription(created, refreshed, "azscope")
	expectValuesOf(t, "refreshed", refreshed, created)
}
