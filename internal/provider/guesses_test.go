package provider_test

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// guessesBeyondHostile switches on each guess about Azure that armsim.Hostile leaves off.
func guessesBeyondHostile() armsim.Behaviour {
	return armsim.Behaviour{
		HierarchyGuesses: armsim.HierarchyGuesses{
			StrayDetachIs404:                true,
			NestedRoleAssignmentsDoNotBlock: true,
			MissingGroupIs404AtRoot:         true,
		},
		PolicyGuesses: armsim.PolicyGuesses{
			UpdateKeepsUnlistedProperties:     true,
			DefinitionMayKeepUnusedParameters: true,
			ChinaHasOldPolicyVersions:         true,
			UnassignedMayGainParameters:       true,
			DropExtraParameterMetadata:        true,
		},
	}
}

func TestEveryGuessIsOnInSomeProviderTest(t *testing.T) {
	t.Parallel()
	hostile, beyond := reflect.ValueOf(armsim.Hostile()), reflect.ValueOf(guessesBeyondHostile())
	for _, field := range reflect.VisibleFields(hostile.Type()) {
		isGuess := len(field.Index) > 1 // Only the guesses are embedded.
		if isGuess && hostile.FieldByIndex(field.Index).IsZero() && beyond.FieldByIndex(field.Index).IsZero() {
			t.Errorf("the guess %s is on in neither armsim.Hostile nor guessesBeyondHostile", field.Name)
		}
	}
}

// besideTheEstate gives the guesses something to act on: a group to delete outside Terraform, a subscription that can
// leave a custom role's scope only if the role assignment in its resource group does not block it, and a definition that
// nothing uses. No parameter has extra metadata, since no client could tell the loss of that from drift.
const besideTheEstate = `
resource "azscope_management_group" "sandbox" { name = "Sandbox" }

resource "azscope_management_group_subscription_association" "leaving" {
  subscription_id     = "00000002-5ab5-4c00-8000-00000000abcd"
  management_group_id = azurerm_management_group.platform.id # or the sandbox
}

resource "azscope_role_assignment" "nested" {
  scope              = "/subscriptions/00000002-5ab5-4c00-8000-00000000abcd/resourceGroups/apps"
  role_definition_id = azurerm_role_definition.operator.role_definition_resource_id
  principal_id       = local.principal
  depends_on         = [azscope_management_group_subscription_association.leaving]
}

resource "azscope_policy_definition" "unused" {
  name         = "unused"
  display_name = "Unused"
  policy_type  = "Custom"
  mode         = "All"
  parameters   = jsonencode({ first = { type = "String" } })
  policy_rule = jsonencode({
    if   = { field = "name", equals = "[parameters('first')]" }
    then = { effect = "audit" }
  })
}
`

func TestTheEstateIsBuiltEditedAndDestroyedUnderTheOtherGuesses(t *testing.T) {
	for name, cloud := range map[string]struct {
		armsim.Cloud
		providerBlock string
	}{
		"public": {armsim.Public, ""},
		"china":  {armsim.China, `provider "azscope" { policy_api_version = "2021-06-01" }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			behaviour := guessesBeyondHostile()
			behaviour.Cloud = cloud.Cloud
			tenant := acctest.Simulated(t, behaviour)
			tenant.Place(armsim.SubscriptionGUID(2), "")
			// A missing group answers 404 only to a caller with rights at "/".
			atRoot := tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: "/", RoleID: armsim.ReaderRole, PrincipalID: armsim.CallerID})
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
			config := acctest.WithProviderLine(acctest.Estate(t)) + besideTheEstate + cloud.providerBlock
			w.Write(config)
			w.Apply()
			w.Plan().ExpectEmpty()

			editEstate(t, tenant, w, config)
			destroyEstate(t, tenant, w)
			tenant.RemoveRoleAssignment(atRoot.Name)
			if left := len(tenant.Groups()) + len(tenant.Policies()) + len(tenant.CustomRoles()) + len(tenant.RoleAssignments()); left > 0 {
				t.Errorf("%d objects are left", left)
			}
		})
	}
}

func editEstate(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace, config string) {
	t.Helper()
	const unlisted = "externalEvaluationEnforcementSettings"
	tag, unused := w.State()["azurerm_policy_definition.tag"].Text("id"), w.State()["azscope_policy_definition.unused"].Text("id")
	if err := tenant.EditPolicy(tag, `{"resultLifespan":"PT1H"}`, "properties", unlisted); err != nil {
		t.Fatal(err)
	}
	w.LeaveLagWindows()
	tenant.RemoveGroup("Sandbox")
	w.AllowWarning("Replacing policy definition")
	w.AllowWarning("Moving from")

	w.Write(strings.NewReplacer(
		"Require a tag", "Demand a tag",
		"azurerm_management_group.platform.id # or the sandbox", "azscope_management_group.sandbox.id",
		`{ first = { type = "String" } }`, `{ first = { type = "String" }, second = { type = "String" } }`,
		`{ field = "name", equals = "[parameters('first')]" }`, `{ field = "name", in = ["[parameters('first')]", "[parameters('second')]"] }`,
	).Replace(config))
	w.Apply()
	w.Plan().ExpectEmpty()

	for id, wanted := range map[string][]string{tag: {"Demand a tag", unlisted}, unused: {`"second"`}} {
		body, _ := tenant.Policy(id)
		for _, want := range wanted {
			if !strings.Contains(string(body), want) {
				t.Errorf("%s lacks %s: %s", id, want, body)
			}
		}
	}
	if parent := tenant.ParentOf(armsim.SubscriptionGUID(2)); parent != "Sandbox" {
		t.Errorf("the subscription is in %s, want Sandbox", parent)
	}
}

// destroyEstate has someone else move a subscription just before the provider removes its association.
func destroyEstate(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace) {
	t.Helper()
	tenant.Inject(armsim.Fault{
		Method: http.MethodDelete, Path: armsim.GroupID("Platform") + armsim.SubscriptionID(armsim.DefaultSubscription), Times: 1,
		Before: func(armsim.Request) { tenant.Place(armsim.DefaultSubscription, "") },
	})
	w.Apply("-destroy").AllowWarning("will move from")
	for _, request := range tenant.Writes() {
		if request.Method == http.MethodDelete && request.Status == http.StatusNotFound {
			return
		}
	}
	t.Error("no association's delete was answered with 404")
}
