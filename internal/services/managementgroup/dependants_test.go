package managementgroup_test

import (
	"fmt"
	"strings"
	"testing"
)

// Terraform fails an apply in which a value that the plan knew turns out otherwise.

func TestDependantsGetTheNamesThatTheyPlanned(t *testing.T) {
	_, w := setUp(t)
	w.Write(`
resource "azscope_management_group" "new" {
  for_each     = toset([" Spaced ", "` + groups + `ByID"])
  name         = each.key
  display_name = ""
}
data "azscope_management_group" "by_name" {
  name       = "a"
  depends_on = [azscope_management_group.new]
}
data "azscope_management_group" "by_display_name" {
  display_name = "b"
  depends_on   = [azscope_management_group.new]
}
resource "terraform_data" "dependant" {
  input = concat(
    [for group in azscope_management_group.new : group.name],
    [for group in azscope_management_group.new : group.display_name],
    [data.azscope_management_group.by_name.name, data.azscope_management_group.by_display_name.display_name],
  )
}
output "names" { value = terraform_data.dependant.output }`)
	w.Apply()
	if got, want := w.Output("names"), list("Spaced", "ByID", "Spaced", "ByID", "a", "b"); got != want {
		t.Errorf("the dependant got %s, want %s", got, want)
	}
}

func TestAnUnknownSubscriptionThatTurnsOutEqualAfterAcceptedDrift(t *testing.T) {
	tenant, w := setUp(t)
	config := "resource \"terraform_data\" \"vended\" {\n input = %q\n triggers_replace = %d\n}\n" +
		strings.Replace(association("this", "VENDED", "%s"), `"VENDED"`, "terraform_data.vended.output", 1)
	w.Write(config, sub0, 1, "A")
	w.Apply()

	tenant.Place(sub0, "B")
	tenant.ResetLog()
	w.Write(config, sub0, 2, "B")
	w.Apply().AllowWarning("may be released")
	expectWrites(t, tenant)
}

func TestTenantScopedIDIsFilledInAlsoThroughAListing(t *testing.T) {
	const count = 15
	tenant, w := setUp(t)
	var instances []string
	for n := range count {
		name := fmt.Sprintf("g%d", n)
		tenant.AddGroup(name, "")
		instances = append(instances, fmt.Sprintf(`{"index_key":%d,"schema_version":0,"attributes":{"id":%q,"name":%q,"display_name":%[3]q,
			"parent_management_group_id":%q,"subscription_ids":[]}}`, n, groups+name, name, groups+root))
	}
	w.WriteFile("terraform.tfstate", storedAs("azurerm_management_group", instances...))
	w.Write("resource \"azurerm_management_group\" \"files\" {\n provider = azscope\n count = %d\n name = \"g${count.index}\"\n}", count)
	w.Apply().ExpectEmpty()
	for n := range count {
		w.ExpectAttributes(fmt.Sprintf("azurerm_management_group.files[%d]", n), map[string]string{"tenant_scoped_id": fmt.Sprintf("/tenants/%s%sg%d", root, groups, n)})
	}
}
