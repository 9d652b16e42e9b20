package faults

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Fifteen is more than Terraform runs at once, so some wait while others have yet to start.
func TestRoleAssignmentsOfAnotherStateAreNeverTakenOver(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		principals := f.addPrincipals(15)
		var theirs []armsim.RoleAssignment
		for _, id := range principals {
			theirs = append(theirs, f.tenant.AddRoleAssignment(armsim.RoleAssignment{
				Scope: armsim.GroupID(top), RoleID: armsim.BlobDataReaderRole, PrincipalID: id, Condition: condition, ConditionVersion: "2.0",
			}))
		}
		const config = `
resource "azscope_role_assignment" "this" {
  for_each           = toset(%s)
  scope              = %q
  role_definition_id = %q
  principal_id       = each.key
}`
		f.Write(config, list(principals...), armsim.GroupID(top), armsim.ReaderRole)
		f.Apply()

		f.Write(config, list(principals...), armsim.GroupID(top), armsim.BlobDataReaderRole)
		refused := slices.DeleteFunc(f.TryApply().Errors, func(d acctest.Diagnostic) bool { return !strings.Contains(d.String(), "already exists") })
		if len(refused) != len(principals) {
			t.Errorf("%d resources failed with \"already exists\", want %d", len(refused), len(principals))
		}
		f.expectPrincipals(armsim.ReaderRole, top, principals...)

		f.Apply("-destroy")
		f.expectPrincipals(armsim.ReaderRole, top)
		for _, assignment := range theirs {
			for _, write := range f.tenant.Writes() {
				if strings.HasSuffix(write.Path, assignment.Name) {
					t.Errorf("another state's role assignment got %s", write)
				}
			}
		}
	})
}

func TestNoKindOfObjectIsTakenFromAnotherState(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(oneOfEach(everyObjectKind...))

	second := fixture{acctest.NewWorkspace(t, f.Env, acctest.Options{}), t, f.tenant}
	second.Write(estate{kinds: everyObjectKind, count: 1, edited: true}.String())
	f.expectForEachKind(everyObjectKind, second.TryApply().Errors, "already exists")
	f.expectNoAcceptedWrite()
	second.expectAddresses(nil)
}

func TestAPlanFailsIfItWouldDeleteWhatAnotherResourceHolds(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(oneOfEach(everyKind...))
	f.holdEachObjectTwice()
	f.expectForEachKind(everyKind, f.TryApply().AllowWarning("will move from").Errors)
	acctest.ExpectNoWrites(t, f.tenant)
}

// holdEachObjectTwice leaves state as importing every object again would, under a name that is not configured.
func (f fixture) holdEachObjectTwice() {
	var state map[string]json.RawMessage
	var resources, copies []map[string]json.RawMessage
	f.check(json.Unmarshal([]byte(f.ReadFile("terraform.tfstate")), &state))
	f.check(json.Unmarshal(state["resources"], &resources))
	f.check(json.Unmarshal(state["resources"], &copies))
	for _, resource := range copies {
		resource["name"] = json.RawMessage(`"imported"`)
	}
	state["resources"], _ = json.Marshal(append(resources, copies...)) // Both came from valid JSON.
	doubled, _ := json.Marshal(state)
	f.WriteFile("terraform.tfstate", string(doubled))
}
