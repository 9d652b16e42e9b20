package archetypes_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const builtInDefinitions = "/providers/Microsoft.Authorization/policyDefinitions"

// withBuiltIns gives a tenant 100 built-ins, named 0 to 99, in pages of 40. Each needs Tag Contributor in version 1, and
// Monitoring Contributor in version 2.
func withBuiltIns(t *testing.T) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	behaviour := armsim.Instant()
	behaviour.PageSize = 40
	tenant := acctest.Simulated(t, behaviour)
	var builtIns strings.Builder
	for n := range 100 {
		for _, v := range []struct{ version, versions, role string }{{"1.0.0", `"1.0.0"`, tagContributor}, {"2.0.0", `"2.0.0", "1.0.0"`, monitoringContributor}} {
			fmt.Fprintf(&builtIns, `{"id": "%s/%d", "properties": {"policyType": "BuiltIn", "displayName": "Number %[2]d", "version": %q, "versions": [%s],
  "policyRule": {"if": {"field": "type", "equals": "a/b"}, "then": {"effect": "modify", "details": {"roleDefinitionIds": [%q]}}}}}`,
				builtInDefinitions, n, v.version, v.versions, "/providers/Microsoft.Authorization/roleDefinitions/"+v.role)
		}
	}
	if err := tenant.AddBuiltIns(builtIns.String()); err != nil {
		t.Fatal(err)
	}
	return tenant, acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
}

// builtInReads returns how many pages were read, and the last segment of each other read of a built-in.
func builtInReads(tenant *armsim.Tenant) (pages int, single map[string]int) {
	single = map[string]int{}
	for _, request := range tenant.Reads() {
		if request.Path == builtInDefinitions {
			pages++
		} else if strings.HasPrefix(request.Path, builtInDefinitions) {
			single[path.Base(request.Path)]++
		}
	}
	return pages, single
}

func TestPolicyRolesListsManyBuiltIns(t *testing.T) {
	t.Parallel()
	tenant, w := withBuiltIns(t)
	w.Write(`
data "azscope_policy_roles" "this" {
  policy_assignments = jsonencode({ for n in range(101) : n => {
    scope                = "lab"
    policy_definition_id = "%s/${n}"
    definition_version   = lookup({ 7 = "1.*.*", 8 = "3.*.*" }, n, "2.*.*")
  } })
}

output "count" { value = length(data.azscope_policy_roles.this.grants) }
output "version_1" { value = [for g in data.azscope_policy_roles.this.grants : g.assignment if g.role == %q] }
`, builtInDefinitions, tagContributor)
	apply := func() (pages int, single map[string]int) {
		tenant.ResetLog()
		w.Apply().ExpectWarning("roles for 8 ", "3.*.*").ExpectWarning("roles for 100 ", "nor in Azure")
		equal(t, "role assignments", w.Output("count"), "99")
		equal(t, "with the role of version 1", w.Output("version_1"), `["7"]`)
		return builtInReads(tenant)
	}
	pages, single := apply()
	equal(t, "pages", pages, 3)
	equal(t, "single reads: the older version, and what the listing lacks", single, map[string]int{"1.0.0": 1, "8": 1, "100": 1})

	tenant.Inject(armsim.Fault{Match: func(r armsim.Request) bool { return r.Path == builtInDefinitions }, Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	pages, single = apply()
	equal(t, "attempts at a forbidden listing", pages, 1)
	equal(t, "single reads in its place", len(single), 102)
}

func TestEveryReaderOfBuiltInsSharesTheListing(t *testing.T) {
	t.Parallel()
	tenant, w := withBuiltIns(t)
	const config = `
data "azscope_policy_definition" "by_name" {
  count = %d
  name  = count.index
}

resource "azscope_policy_set_definition" "this" {
  name               = "set"
  display_name       = "Set"
  policy_definitions = jsonencode([for n in range(%d) : { policyDefinitionId = "%s/${99 - n}" }])
}
`
	for _, c := range []struct{ each, pages, single int }{{each: 10, single: 20}, {each: 50, pages: 3, single: 24}} {
		tenant.ResetLog()
		w.Write(config, c.each, c.each, builtInDefinitions)
		w.Plan()
		pages, single := builtInReads(tenant)
		equal(t, "pages and single reads", []int{pages, len(single)}, []int{c.pages, c.single})
	}
}

func TestAPlanCheckDoesWithoutASlowListingOfBuiltIns(t *testing.T) {
	t.Parallel()
	tenant, w := withBuiltIns(t)
	tenant.Inject(armsim.Fault{
		Match:  func(r armsim.Request) bool { return r.Path == builtInDefinitions },
		Before: func(armsim.Request) { <-t.Context().Done() },
	})
	w.Write(`
resource "azscope_policy_set_definition" "this" {
  name               = "set"
  display_name       = "Set"
  policy_definitions = jsonencode([for n in range(60, 101) : { policyDefinitionId = "%s/${n}" }])
}`, builtInDefinitions)
	w.Plan().ExpectWarning("There is no built-in", "/100")
}
