package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func BenchmarkUnchangedBindings(b *testing.B) {
	const work = "Unchanged plan, 2,000 role assignments: 20 exclusive bindings, or azurerm's 2,000 resources"
	compare(b, work, []contender{azscope, azurerm}, func(b *testing.B, who contender) func() measurement {
		tenant := acctest.Simulated(b, armsim.Instant())
		resources := addRoleAssignments(tenant)
		if who == azscope {
			resources = asBindings(b, resources)
		}
		s := stageOn(b, tenant, who)
		s.WriteFile("main.tf.json", configurationOf(who, resources))
		if who == azscope {
			s.WriteFile("imports.tf.json", importsOf(resources))
			s.Apply()
			acctest.ExpectNoWrites(b, tenant)
			s.WriteFile("imports.tf.json", "{}")
		} else {
			s.WriteFile("terraform.tfstate", stateOf(who, resources))
			s.Apply("-refresh-only")
		}
		tenant.Adjust(func(behaviour *armsim.Behaviour) { *behaviour = armsim.Azure() })
		return s.unchangedPlan
	})
}

// asBindings gathers the role assignments of each scope, which all give Reader.
func asBindings(b *testing.B, assignments []resource) (bindings []resource) {
	b.Helper()
	principals := map[string][]string{}
	for _, a := range assignments {
		scope := decode[string](b, string(a.arguments["scope"]))
		principals[scope] = append(principals[scope], decode[string](b, string(a.arguments["principal_id"])))
	}
	for scope, ids := range principals {
		bindings = append(bindings, resource{typeName: "azscope_role_binding", id: scope + "|Reader", arguments: object{
			"scope": encode(scope), "role_definition_name": encode("Reader"), "principal_ids": encode(ids), "exclusive": encode(true),
		}})
	}
	return bindings
}

func importsOf(resources []resource) string {
	blocks := make([]string, len(resources))
	for n, r := range resources {
		blocks[n] = fmt.Sprintf(`{"to": "%s.r%d", "id": %q}`, r.typeName, n, r.id)
	}
	return `{"import": [` + strings.Join(blocks, ",") + "]}"
}
