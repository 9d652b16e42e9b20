package query

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestGeneratedConfigurationImportsWithNoChangeAndIsFitToKeep(t *testing.T) {
	for route, generate := range map[string]func(*estate, *acctest.Workspace){
		"query": func(e *estate, w *acctest.Workspace) {
			query(w, example(e.t, "existing-tenant/tenant.tfquery.hcl"), "-generate-config-out=generated.tf").ExpectSuccess().ExpectNoWarning()
		},
		"import blocks": func(e *estate, w *acctest.Workspace) {
			var blocks strings.Builder
			for i, o := range e.objects {
				fmt.Fprintf(&blocks, "import {\n to = %s.n%d\n id = %q\n}\n", o.typeName, i, o.id)
			}
			w.Write(blocks.String())
			w.Plan("-generate-config-out=generated.tf").ExpectEmpty()
		},
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			e := newEstate(t)
			odd := e.AddRoleAssignment(armsim.RoleAssignment{Scope: spare, RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID, PrincipalType: "FutureType"})
			e.expect(roleAssignmentType, spare, "roleAssignments/"+odd.Name)
			w := newWorkspace(t, e.Env())
			generate(e, w)
			w.Apply().ExpectEmpty().ExpectNoWarning()
			acctest.ExpectNoWrites(t, e.Tenant)
			if imported := len(w.State()); imported != len(e.objects) {
				t.Errorf("imported %d of the %d objects", imported, len(e.objects))
			}
			expectIdentities(t, w)
			generated := w.ReadFile("generated.tf")
			expectFitToKeep(t, e, w, generated)
		})
	}
}

func TestABindingIsImportedByIdentityWithItsRoleGivenOnce(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	w.Write("import {\n to = azscope_role_binding.this\n identity = { id = %q }\n}\n", shared+"|Contributor")
	w.Plan("-generate-config-out=generated.tf").ExpectEmpty()
	if generated := w.ReadFile("generated.tf"); !strings.Contains(generated, armsim.PrincipalID) || strings.Count(generated, "role_definition_") != 1 || strings.Contains(generated, "principal_type") {
		t.Errorf("want the principal, the role once, and no principal type:\n%s", generated)
	}
	w.Apply().ExpectEmpty()
	acctest.ExpectNoWrites(t, e.Tenant)
	expectIdentities(t, w)
}

func TestARemediationIsImportedByIdentity(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	maker := newWorkspace(t, tenant.Env())
	maker.Write(example(t, "resources/azscope_policy_remediation/resource.tf"))
	maker.Apply()
	tenant.ResetLog()

	w := newWorkspace(t, tenant.Env())
	for address, instance := range maker.State() {
		if instance.Type == "azscope_policy_remediation" {
			w.Write("import {\n to = %s\n identity = { id = %q }\n}\n", address, instance.Identity.ID)
		}
	}
	w.Plan("-generate-config-out=generated.tf").ExpectEmpty()
	w.Apply().ExpectEmpty()
	acctest.ExpectNoWrites(t, tenant)
	if expectIdentities(t, w); len(w.State()) != 1 {
		t.Error("nothing was imported")
	}
}

// expectFitToKeep makes the edits that a second owner, a pinned name or a role that is given twice would spoil.
func expectFitToKeep(t *testing.T, e *estate, w *acctest.Workspace, generated string) {
	t.Helper()
	for _, unwanted := range []string{"subscription_ids", "policy_type", "skip_service_principal_aad_check", "timeouts"} {
		if strings.Contains(generated, unwanted) {
			t.Errorf("the configuration has %s:\n%s", unwanted, generated)
		}
	}
	if modes, inApp := strings.Count(generated, "enforcement_mode"), regexp.MustCompile(`subscription_id += ".*`+armsim.SubscriptionGUID(2)).FindAllString(generated, -1); modes != 1 || len(inApp) != 3 {
		t.Errorf("want enforcement_mode only for Enroll, and the subscription named by its association, its definition and its set:\n%s", generated)
	}
	for _, lock := range e.Locks() {
		e.Unlock(lock.Scope)
	}
	edited := regexp.MustCompile(`(?s)import \{.*?\n\}`).ReplaceAllString(generated, "")
	edited = regexp.MustCompile(`(?s)resource "`+lockType+`".*?\n\}`).ReplaceAllString(edited, "")
	edited = regexp.MustCompile(`"`+corp+`"(\n.*\n\s+subscription_id)`).ReplaceAllString(edited, `"Platform"$1`)
	w.Write("")
	w.WriteFile("generated.tf", strings.Replace(edited, `"Contributor"`, `"Reader"`, 1))
	result := w.Apply().AllowWarning("Moving from").ExpectNoWarning("gap in access")
	updates := 0
	for address, action := range result.Changes {
		if updates++; action != "update" {
			t.Errorf("%s: %s, want an update", address, action)
		}
	}
	parent, assigned := e.ParentOf(armsim.SubscriptionGUID(2)), e.RoleAssignmentsAt(shared)
	if updates != 2 || parent != "Platform" || len(assigned) != 1 || assigned[0].RoleID != armsim.ReaderRole {
		t.Errorf("after %v, the subscription is in %s and the role assignments are %v", result.Changes, parent, assigned)
	}
	expectIdentities(t, w)
	w.Plan().ExpectEmpty()
}
