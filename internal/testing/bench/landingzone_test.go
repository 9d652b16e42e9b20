package bench

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	assignedSubscriptions = 4
	assignedScopes        = 20
	assignmentsEachScope  = 100
)

func BenchmarkUnchangedLandingZone(b *testing.B) {
	tenant := acctest.Simulated(b, armsim.Instant())
	builder := acctest.ALZLandingZone.Prepare(b, tenant, acctest.Options{Installed: true, RemoteState: true})
	builder.Apply().AllowWarning()
	resources := append(asAzurermResources(b, builder.State()), addRoleAssignments(tenant)...)

	work := fmt.Sprintf("Unchanged plan, the ALZ landing zone plus 2,000 role assignments (%d resources)", len(resources))
	compare(b, work, []contender{azscope, azurerm}, func(b *testing.B, who contender) func() measurement {
		s := stageOn(b, tenant, who)
		s.WriteFile("main.tf.json", configurationOf(who, resources))
		s.WriteFile("terraform.tfstate", stateOf(who, resources))
		tenant.Adjust(func(behaviour *armsim.Behaviour) { *behaviour = armsim.Instant() })
		s.Apply("-refresh-only") // Each provider fills in the state as it would have written it.
		tenant.Adjust(func(behaviour *armsim.Behaviour) { *behaviour = armsim.Azure() })
		return s.unchangedPlan
	})
}

// sharedArguments are those that each type has under both its names.
var sharedArguments = map[string][]string{
	"management_group":      {"name", "display_name", "parent_management_group_id"},
	"policy_definition":     {"name", "management_group_id", "policy_type", "mode", "display_name", "description", "metadata", "parameters", "policy_rule"},
	"policy_set_definition": {"name", "management_group_id", "policy_type", "display_name", "description", "metadata", "parameters", "policy_definition_group"},
	"policy_assignment": {
		"name", "policy_definition_id", "display_name", "description", "metadata", "location", "enforce", "parameters", "not_scopes",
		"non_compliance_message", "overrides", "resource_selectors",
	},
	"role_definition": {"role_definition_id", "name", "scope", "description", "assignable_scopes", "permissions"},
	"role_assignment": {"scope", "role_definition_id", "principal_id"},
}

// asAzurermResources restates what the module built in azurerm's types, so that both contenders plan the same files.
func asAzurermResources(b *testing.B, state map[string]acctest.Instance) []resource {
	b.Helper()
	var resources []resource
	for _, instance := range state {
		kind := instance.Type[len("azscope_"):]
		if sharedArguments[kind] == nil {
			continue // A data source.
		}
		r := resource{typeName: "azurerm_" + kind, id: instance.Text("id"), arguments: object{}}
		for _, name := range sharedArguments[kind] {
			r.arguments.set(name, instance.Attributes[name])
		}
		switch kind {
		case "policy_set_definition":
			r.typeName = "azurerm_management_group_policy_set_definition"
			r.arguments["policy_definition_reference"] = encode(memberBlocks(b, instance.Text("policy_definitions")))
		case "policy_assignment":
			r.typeName = "azurerm_management_group_policy_assignment"
			r.arguments["management_group_id"] = instance.Attributes["scope"]
			r.arguments.set("identity", encode(decode[[]struct {
				Type string   `json:"type"`
				IDs  []string `json:"identity_ids,omitempty"`
			}](b, instance.Text("identity"))))
		case "role_definition":
			r.id, r.schemaVersion = "/providers/Microsoft.Authorization/roleDefinitions/"+path.Base(r.id)+"|"+instance.Text("scope"), 1
		case "role_assignment":
			r.arguments["role_definition_id"] = encode(roleID(instance.Text("scope"), path.Base(instance.Text("role_definition_id"))))
		}
		resources = append(resources, r)
	}
	return resources
}

func memberBlocks(b *testing.B, members string) (blocks []object) {
	b.Helper()
	references, err := policyjson.ParseReferences(members)
	if err != nil {
		b.Fatal(err)
	}
	for _, member := range decode[[]object](b, policyjson.FormatReferences(references)) {
		block := object{}
		block.set("policy_definition_id", member["policyDefinitionId"])
		block.set("reference_id", member["policyDefinitionReferenceId"])
		block.set("policy_group_names", member["groupNames"])
		block.set("version", member["definitionVersion"])
		block.set("parameter_values", encode(string(member["parameters"])))
		blocks = append(blocks, block)
	}
	return blocks
}

// roleID is spelt as Azure answers, since azurerm would replace a role assignment over any other prefix.
func roleID(scope, guid string) string {
	return subscriptionPrefix.FindString(scope) + "/providers/Microsoft.Authorization/roleDefinitions/" + guid
}

var subscriptionPrefix = regexp.MustCompile(`^/subscriptions/[^/]+`)

// addRoleAssignments puts more role assignments in each subscription than its read bucket holds, so that reading them singly is throttled.
func addRoleAssignments(tenant *armsim.Tenant) (resources []resource) {
	for n := range assignedScopes * assignmentsEachScope {
		subscription, principal := armsim.SubscriptionGUID(n%assignedSubscriptions), fmt.Sprintf("%08d-9a1d-4000-8000-000000000000", n/assignedScopes)
		scope := fmt.Sprintf("%s/resourceGroups/rg%d", armsim.SubscriptionID(subscription), n%assignedScopes)
		tenant.Place(subscription, "")
		tenant.AddPrincipal(armsim.Principal{ID: principal})
		assignment := tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: armsim.ReaderRole, PrincipalID: principal})
		resources = append(resources, resource{
			typeName:  "azurerm_role_assignment",
			id:        scope + "/providers/Microsoft.Authorization/roleAssignments/" + assignment.Name,
			arguments: object{"scope": encode(scope), "role_definition_id": encode(roleID(scope, armsim.ReaderRole)), "principal_id": encode(principal)},
		})
	}
	return resources
}

func decode[T any](b *testing.B, text string) (value T) {
	b.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		b.Fatal(err)
	}
	return value
}
