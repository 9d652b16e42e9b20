package faults

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const newGroup = `
resource "azscope_management_group" "new" {
  name                       = "New"
  parent_management_group_id = "Top"
}`

// A refresh reads the first ten objects of a kind singly, and the rest from a listing.
func TestAPlanShowsEveryDeletedObjectThatACachedListingStillHolds(t *testing.T) {
	f := start(t, armsim.Instant())
	f.build(estate{kinds: madeAgain(everyKind), count: 13})
	f.LeaveLagWindows()
	f.tenant.Settle()
	f.tenant.Adjust(func(b *armsim.Behaviour) { b.ListingCacheTime = time.Hour })
	objects := f.objects()
	for _, o := range objects {
		o.remove(f, o.id)
	}

	plan := f.Plan()
	for _, o := range objects {
		if plan.Changes[o.address] == "" {
			t.Errorf("the plan does not show that %s is gone", o.address)
		}
	}
}

// setOfInheritedDefinition adds a definition at the top, and returns a set that uses it in the group of newGroup.
func (f fixture) setOfInheritedDefinition() string {
	f.t.Helper()
	definition := armsim.GroupID(top) + authorization + "/policyDefinitions/audit"
	f.check(f.tenant.PutPolicy(definition, `{"properties":{"mode":"All","policyRule":{"if":{"field":"type","equals":"x"},"then":{"effect":"audit"}}}}`))
	return fmt.Sprintf(`
resource "azscope_policy_set_definition" "this" {
  name                = "baseline"
  display_name        = "Baseline"
  management_group_id = azscope_management_group.new.id
  policy_definition_reference { policy_definition_id = %q }
}`, definition)
}

// In the simulator a new group's place in the hierarchy arrives with access to it, so the refusal is injected.
func TestASetInANewGroupWaitsToSeeItsParentsDefinition(t *testing.T) {
	f := start(t, armsim.Instant())
	f.tenant.Inject(armsim.Fault{
		Method: http.MethodPut, Path: "/policySetDefinitions/", Times: 3, Status: http.StatusBadRequest, Code: "InvalidCreatePolicySetDefinitionRequest",
		Message: "The policy set definition 'baseline' request is invalid. Policy definitions should be specified only at or above " +
			"the policy set definition's scope. The following policy definitions are invalid: 'audit'.",
	})
	f.Write(newGroup + f.setOfInheritedDefinition())
	f.Apply()
	f.expectRefusal("InvalidCreatePolicySetDefinitionRequest")
	f.expectInAzure(f.objects())
}

func TestASetInAMovedGroupWaitsToSeeItsNewParentsDefinition(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Write(strings.Replace(newGroup, top, armsim.TenantID, 1))
	f.Apply()

	f.tenant.Adjust(func(b *armsim.Behaviour) { b.HierarchyCacheTime = time.Hour })
	f.Write(newGroup + f.setOfInheritedDefinition())
	f.Apply()
	f.expectRefusal("InvalidCreatePolicySetDefinitionRequest")
	f.expectInAzure(f.objects())
}

func TestAFixedIDTokenThatHasExpiredDoesNotEndALagRetry(t *testing.T) {
	f := start(t, armsim.Behaviour{HierarchyCacheTime: 2 * time.Second})
	delete(f.Env, "ARM_CLIENT_SECRET")
	f.Env["ARM_USE_OIDC"], f.Env["ARM_OIDC_TOKEN"] = "true", armsim.IDToken
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Before: func(armsim.Request) {
		f.tenant.Adjust(func(b *armsim.Behaviour) { b.IDTokenLifetime = time.Nanosecond })
	}})
	f.Write(newGroup+`
resource "azscope_policy_assignment" "this" {
  name                 = "audit"
  scope                = azscope_management_group.new.id
  policy_definition_id = %q
}`, builtInPolicy)
	f.Apply().ExpectNoWarning()
	f.expectRefusal("AuthorizationFailed")
	f.expectInAzure(f.objects())

	refused := slices.DeleteFunc(f.tenant.Requests(), func(r armsim.Request) bool { return r.Kind != armsim.SignIn || r.Status == http.StatusOK })
	if len(refused) != 1 {
		t.Errorf("the expired ID token was sent %d times, want once", len(refused))
	}
}

const readerAssignment = `
resource "azscope_role_assignment" "this" {
  scope              = "/providers/Microsoft.Management/managementGroups/Top"
  role_definition_id = "` + armsim.ReaderRole + `"
  principal_id       = %q
  %s
}`

func TestANewPrincipalIsWaitedFor(t *testing.T) {
	f := start(t, armsim.Instant())
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Before: func(armsim.Request) { f.tenant.HidePrincipal(armsim.PrincipalID, 3*time.Second) }})
	f.Write(readerAssignment, armsim.PrincipalID, "")
	f.Apply()
	f.expectRefusal("PrincipalNotFound")
	f.expectPrincipals(armsim.ReaderRole, top, armsim.PrincipalID)
}

func TestTimeoutsBoundTheWaitForAPrincipal(t *testing.T) {
	f := start(t, armsim.Instant())
	unknown := principal(0)
	f.Write(readerAssignment, unknown, `timeouts { create = "4s" }`)
	f.TryApply().ExpectError("PrincipalNotFound", unknown)
	f.expectAddresses(nil)

	f.Write(readerAssignment, armsim.PrincipalID, "")
	f.Apply()
	f.tenant.ResetLog()
	f.Write(readerAssignment, unknown, `timeouts { update = "4s" }`)
	f.TryApply().ExpectError("PrincipalNotFound", unknown)
	if attempts := f.requests(http.MethodPut, ""); len(attempts) < 2 {
		t.Errorf("the update was tried %d times, want it retried", len(attempts))
	}
	f.expectPrincipals(armsim.ReaderRole, top, armsim.PrincipalID)
	f.ExpectAttributes("azscope_role_assignment.this", map[string]string{"principal_id": armsim.PrincipalID})
}

// Each mistake is made at a new management group and at an old one. Both must end alike.
func TestANewGroupAddsNoWaitForAMistakeThatLagCannotExplain(t *testing.T) {
	t.Parallel()
	for code, resource := range map[string]string{
		"LinkedAuthorizationFailed": `
resource "azscope_policy_assignment" "this" {
  name                 = "audit"
  policy_definition_id = "` + builtInPolicy + `"
  location             = "westeurope"
  identity {
    type         = "UserAssigned"
    identity_ids = ["/subscriptions/` + armsim.DefaultSubscription + `/resourceGroups/shared/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"]
  }`,
		"RoleDefinitionDoesNotExist": `
resource "azscope_role_assignment" "this" {
  role_definition_id = "` + authorization + `/roleDefinitions/0bad0000-0000-4000-8000-000000000000"
  principal_id       = "` + armsim.PrincipalID + `"`,
	} {
		t.Run(code, func(t *testing.T) {
			f := start(t, armsim.Instant())
			caller := f.tenant.AddCaller(armsim.Caller{})
			f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(top), RoleID: armsim.OwnerRole, PrincipalID: caller.ObjectID})
			f.Env = f.tenant.EnvFor(caller)
			f.Write(newGroup+resource+`
  count = 2
  scope = [azscope_management_group.new.id, %q][count.index]
  timeouts { create = "3m" }
}`, armsim.GroupID(other))
			f.TryApply().ExpectError(code, ".this[0]").ExpectError(code, ".this[1]")

			// Pauses have jitter, so equal waits can differ by an attempt or two.
			atNew, atOld := f.requests(http.MethodPut, "/New"+authorization), f.requests(http.MethodPut, other+authorization)
			if len(atNew) > len(atOld)+2 {
				t.Errorf("it was tried %d times at the new group, and %d times at the old one", len(atNew), len(atOld))
			}
		})
	}
}

// lagWindowNearlyOver is the age of an association's write that saves a test most of the wait.
const lagWindowNearlyOver = 2*time.Minute - 20*time.Second

func TestADestroyThatStaleReadsFollowForgetsNothing(t *testing.T) {
	t.Parallel()
	for _, k := range append([]*kind{association}, wholeObjectKinds...) {
		t.Run(k.typeName, func(t *testing.T) {
			// Reads are fresh during the first apply, which takes the least chance that is not none, and stale after it.
			f := start(t, armsim.Behaviour{ReadLag: 10 * time.Second, StaleDespiteNoCache: true, RandomFaults: armsim.RandomFaults{StaleRead: math.SmallestNonzeroFloat64}})
			f.build(oneOfEach(k))
			objects := f.objects()
			f.tenant.Adjust(func(b *armsim.Behaviour) { b.RandomFaults.StaleRead = 0 })

			f.DateWritesBack(lagWindowNearlyOver)
			result := f.Apply("-destroy")
			if k == association {
				result.ExpectWarning("may be released from Top")
			}
			f.tenant.Settle()
			if o := objects[0]; o.exists(f, o.id) {
				t.Errorf("%s is in Azure and in no state", o.id)
			}
		})
	}
}

func TestADeletedObjectDoesNotPassForItsReplacement(t *testing.T) {
	for _, k := range []*kind{policyAssignment, policyExemption, remediationTask} {
		t.Run(k.typeName, func(t *testing.T) {
			f := start(t, armsim.Instant())
			f.build(oneOfEach(k))
			old := f.objects()[0]
			stale := armsim.Fault{Method: http.MethodGet, Path: old.id, Status: http.StatusOK, Body: string(f.outside(http.MethodGet, old.id, ""))}
			f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: old.id, Times: 1, Status: http.StatusServiceUnavailable, Before: func(armsim.Request) { f.tenant.Inject(stale) }})
			f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: old.id, Status: http.StatusBadRequest, Code: "Refused"})
			f.TryApply("-replace="+old.address).ExpectError("Refused", "tainted")
		})
	}
}

func TestAReleaseIsNotFooledByOneStaleReadOfALaterMove(t *testing.T) {
	f := start(t, armsim.Instant())
	subscription := armsim.SubscriptionGUID(0)
	f.Write(`
resource "azscope_management_group_subscription_association" "this" {
  subscription_id     = %q
  management_group_id = "Other"
  on_destroy          = %q
}`, subscription, armsim.GroupID(armsim.TenantID))
	f.Apply()
	f.DateWritesBack(lagWindowNearlyOver)
	f.Plan("-destroy", "-out=saved").AllowWarning("will move from")

	f.tenant.Place(subscription, top)
	f.tenant.ResetLog()
	var reads atomic.Int32
	f.tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: "/Other/subscriptions/", Before: func(armsim.Request) {
		switch reads.Add(1) {
		case 2:
			f.tenant.Place(subscription, "Other")
		case 3:
			f.tenant.Place(subscription, top)
		}
	}})
	f.Apply("saved")
	acctest.ExpectNoWrites(t, f.tenant)
}
