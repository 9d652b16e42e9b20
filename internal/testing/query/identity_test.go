package query

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// unlisted are a grouping that exists only in Terraform, and a job.
var unlisted = []string{"azscope_role_binding", "azscope_policy_remediation"}

func TestEveryResourceButAnAliasHasAnIdentityAndAList(t *testing.T) {
	server, err := provider.NewServer(t.Context(), "test", os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	served, err := server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	identities, err := server.GetResourceIdentitySchemas(t.Context(), &tfprotov5.GetResourceIdentitySchemasRequest{})
	if err != nil {
		t.Fatal(err)
	}
	tested := newEstate(t).types()
	for name := range served.ResourceSchemas {
		own := !provider.IsAlias(name)
		if has := identities.IdentitySchemas[name] != nil; has != own {
			t.Errorf("%s has an identity: %t, want %t", name, has, own)
		}
		listed := own && !slices.Contains(unlisted, name)
		if has := served.ListResourceSchemas[name] != nil; has != listed {
			t.Errorf("%s has a list resource: %t, want %t", name, has, listed)
		}
		if listed && !slices.Contains(tested, name) {
			t.Errorf("the estate of these tests has no %s", name)
		}
	}
}

// Terraform asks for an upgrade only when the version differs, but the protocol lets a CLI ask every time.
func TestAStoredIdentityIsUpgradedToItself(t *testing.T) {
	server, err := provider.NewServer(t.Context(), "test", os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	response, err := server.UpgradeResourceIdentity(t.Context(), &tfprotov5.UpgradeResourceIdentityRequest{
		TypeName: groupType, RawIdentity: &tfprotov5.RawState{JSON: fmt.Appendf(nil, `{"id": %q}`, corp)},
	})
	if err != nil {
		t.Fatal(err)
	}
	identity := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"id": tftypes.String}}
	got, err := response.UpgradedIdentity.IdentityData.Unmarshal(identity)
	if want := tftypes.NewValue(identity, map[string]tftypes.Value{"id": tftypes.NewValue(tftypes.String, corp)}); err != nil || !got.Equal(want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

// expectIdentities fails the test unless the identity of each resource in state is its id, or none for an alias.
func expectIdentities(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	for address, instance := range w.State() {
		want := instance.Text("id")
		if provider.IsAlias(instance.Type) {
			want = ""
		}
		if instance.Identity.ID != want {
			t.Errorf("%s has the identity %q, want %q", address, instance.Identity.ID, want)
		}
	}
}

const changingIDs = `
resource "azscope_management_group_subscription_association" "this" {
  management_group_id = "Platform"
  subscription_id     = %q
  on_destroy          = "keep"
}
resource "azscope_role_assignment" "this" {
  scope                = %[1]q
  role_definition_name = "Owner"
  principal_id         = %q
}`

func TestAnIdentityFollowsAnIDThatChangesInPlace(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	w.Write(changingIDs, spare, armsim.PrincipalID)
	w.AllowWarning("Moving from")
	w.Apply()
	expectIdentities(t, w)

	w.Write(changingIDs, subscription(1), armsim.PrincipalID)
	e.Unlock(shared)
	w.Plan("-out=plan").ExpectChanges(map[string]string{associationType + ".this": "update", roleAssignmentType + ".this": "update"})
	var plan struct {
		Changes []struct {
			Type   string
			Change struct {
				After acctest.Identity `json:"after_identity"`
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal([]byte(w.Run("show", "-json", "plan").ExpectSuccess().Output), &plan); err != nil || len(plan.Changes) != 2 {
		t.Fatalf("reading the plan: %v, %v", plan, err)
	}
	for _, planned := range plan.Changes {
		// The role assignment's new ID is not known yet.
		if got, want := planned.Change.After.ID, map[string]string{associationType: shared}[planned.Type]; got != want {
			t.Errorf("the planned identity of %s is %q, want %q", planned.Type, got, want)
		}
	}
	w.Apply("plan")
	expectIdentities(t, w)

	// Neither a refresh that may not look nor a refused update records anything.
	e.Inject(armsim.Fault{Path: "roleAssignments", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Apply("-refresh-only").ExpectWarning("Cannot read")
	expectIdentities(t, w)
	e.ClearFaults()
	e.Inject(armsim.Fault{Method: http.MethodPut, Status: http.StatusBadRequest, Code: "Refused"})
	w.Write(changingIDs, app, armsim.PrincipalID)
	w.TryApply().ExpectError("Refused")
	w.ExpectAttributes(roleAssignmentType+".this", map[string]string{"scope": shared})
	expectIdentities(t, w)
}

func TestStateWithIdentitiesPassesBetweenCLIs(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.Unlock(shared)
	state := ""
	for i, cli := range []acctest.CLI{acctest.Terraform, acctest.OldestTerraform, acctest.Terraform, acctest.OpenTofu, acctest.Terraform} {
		w := acctest.NewWorkspace(t, e.Env(), acctest.Options{CLI: cli})
		w.WriteFile("terraform.tfstate", state)
		// Each of the others changes both IDs, and Terraform then only refreshes.
		w.Write(changingIDs, subscription((i+1)/2%2), armsim.PrincipalID)
		if result := w.Apply().AllowWarning("Moving from"); cli == acctest.Terraform {
			expectIdentities(t, w)
			if i > 0 {
				result.ExpectEmpty()
			}
		}
		state = w.ReadFile("terraform.tfstate")
	}
}

func TestAMoveToAzscopesNameGivesAnIdentityAndTheMoveBackRemovesIt(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := acctest.NewWorkspace(t, e.Env(), acctest.Options{CLI: acctest.Terraform, Azurerm: true})
	const alias = "azurerm_management_group_subscription_association"
	block := func(typeName string) string {
		return fmt.Sprintf("resource %q \"this\" {\n provider = azscope\n management_group_id = %q\n subscription_id = %q\n}\n", typeName, corp, app)
	}
	w.Write(block(alias))
	w.Apply()
	expectIdentities(t, w)
	for _, move := range [][2]string{{alias, associationType}, {associationType, alias}} {
		w.Write(block(move[1]) + fmt.Sprintf("moved {\n from = %s.this\n to = %s.this\n}\n", move[0], move[1]))
		w.Init()
		w.Apply("-refresh=false").ExpectEmpty()
		w.ExpectAttributes(move[1]+".this", map[string]string{"subscription_id": app})
		expectIdentities(t, w)
	}
	w.Run("show", "-json").ExpectSuccess()
}

func TestImportByIdentity(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	const config = "import {\n to = azscope_management_group.this\n identity = { id = %q }\n}\nresource \"azscope_management_group\" \"this\" {}\n"
	for id, want := range map[string]string{"": "id is empty", app: "expected a management group", "Missing": "does not exist"} {
		w.Write(config, id)
		w.TryPlan().ExpectError(want)
	}
	w.Write(config, strings.ToUpper(corp)+"/ ")
	w.Apply().ExpectEmpty()
	w.ExpectAttributes(groupType+".this", map[string]string{"id": corp})
	expectIdentities(t, w)
}
