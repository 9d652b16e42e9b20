package managementgroup_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

var updated = map[string]string{associationAddress: "update"}

func TestTheFoundingCaseIsOnePut(t *testing.T) {
	for name, behaviour := range map[string]armsim.Behaviour{"instant": armsim.Instant(), "hostile": armsim.Hostile()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, behaviour)
			tenant.SeedFoundingCase()
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
			w.Write(association("this", sub0, "A1"))
			w.Apply()

			tenant.ResetLog()
			w.Write(association("this", sub0, "A2"))
			w.Apply().ExpectChanges(updated).ExpectNoWarning()
			expectVisits(t, tenant, sub0, "A2")
			if name == "instant" {
				expectWrites(t, tenant, "PUT A2/subscriptions/"+sub0)
				if requests := tenant.Requests(); requests[len(requests)-1].Method != http.MethodGet {
					t.Error("no read confirmed the move")
				}
			}
			tenant.Settle()
			w.Plan().ExpectEmpty()
		})
	}
}

func TestARefusedMoveIsExplainedAndKeepsTheOldState(t *testing.T) {
	for name, test := range map[string]struct {
		caller func(*armsim.Tenant) map[string]string
		target string
		want   []string
	}{
		"a custom role would be cut off": {
			caller: (*armsim.Tenant).Env,
			target: "B",
			want:   []string{"400 BadRequest: Failed to complete the move operation", "Details: Role assignment cannot be separated", "would no longer be under", "add the subscription to the role's assignable scopes"},
		},
		"Owner is only inherited from the old parent": {
			caller: func(tenant *armsim.Tenant) map[string]string {
				caller := callerWith(tenant, ownerRole, groups+"A1")
				tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + "A2", RoleID: "b24988ac-6180-42a0-ab88-20f7382dd24c", PrincipalID: caller.ObjectID})
				return tenant.EnvFor(caller)
			},
			target: "A2",
			want:   []string{"400 BadRequest: Permission to write and delete", "Details: Subscription ID: '/subscriptions/" + sub0, "Give it Owner on the subscription"},
		},
		"the old parent is not writable": {
			caller: func(tenant *armsim.Tenant) map[string]string {
				caller := callerWith(tenant, ownerRole, "/subscriptions/"+sub0, groups+"A2")
				tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + "A1", RoleID: readerRole, PrincipalID: caller.ObjectID})
				return tenant.EnvFor(caller)
			},
			target: "A2",
			want:   []string{"is required on the management group", "Management Group Contributor on both groups"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.SeedFoundingCase()
			w.Write(association("this", sub0, "A1"))
			w.Apply()

			tenant.ResetLog()
			w.Env = test.caller(tenant)
			w.Write(association("this", sub0, test.target, `on_destroy = "keep"`))
			w.TryApply().AllowWarning("Moving from").AllowWarning("Azure would refuse").ExpectError(test.want...)
			expectVisits(t, tenant, sub0)
			w.ExpectAttributes(associationAddress, map[string]string{"management_group_id": "A1", "managed_group_id": groups + "A1", "on_destroy": ""})
		})
	}
}

func TestConflictsAndNewSubscriptionsAreRetried(t *testing.T) {
	for name, lacksRights := range map[string]bool{"Azure says not found": false, "Azure says no rights": true} {
		t.Run(name, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.Adjust(func(b *armsim.Behaviour) { b.UnknownSubscriptionLacksRights = lacksRights })
			tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: sub0, Times: 2, Status: 409, Code: "Conflict"})
			tenant.HideSubscription(sub1, 2*time.Second)
			w.Write(association("busy", sub0, "A") + association("new", sub1, "A"))
			w.Apply()
			expectVisits(t, tenant, sub0, "A")
			expectVisits(t, tenant, sub1, "A")
		})
	}
}

func TestAMistypedSubscriptionFailsAtTheTimeout(t *testing.T) {
	_, w := setUp(t)
	w.Write(association("this", armsim.SubscriptionGUID(99), "A", `timeouts { create = "500ms" }`))
	w.TryApply().ExpectError("timed out", "SubscriptionNotFound", "Check the GUID")
	if state := w.State(); len(state) > 0 {
		t.Errorf("state holds %v", state)
	}
}

func TestAMoveThatCannotBeReadBackIsAWarning(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Inject(armsim.Fault{Match: func(r armsim.Request) bool { return !r.IsWrite() }, Status: 403})
	w.Write(association("this", sub0, "A"))
	w.Apply().ExpectWarning("Could not read back", sub0)
	if status := w.State()[associationAddress].Status; status != "" || tenant.ParentOf(sub0) != "A" {
		t.Errorf("the resource is %q, and the subscription is in %s", status, tenant.ParentOf(sub0))
	}
}

func TestChangingTheSubscriptionIsAnUpdate(t *testing.T) {
	tenant, w := setUp(t)
	const config = `
resource "terraform_data" "vended" {
  input            = %q
  triggers_replace = %d
}
resource "azscope_management_group_subscription_association" "this" {
  subscription_id     = terraform_data.vended.output
  management_group_id = "A"
}`
	unknown := map[string]string{associationAddress: "update", "terraform_data.vended": "replace"}
	w.Write(config, sub0, 1)
	w.Apply()

	tenant.ResetLog()
	w.Write(config, sub0, 2)
	w.Apply().AllowWarning("will move from").ExpectChanges(unknown)
	acctest.ExpectNoWrites(t, tenant)

	w.Write(config, sub1, 3)
	w.Apply().ExpectChanges(unknown).ExpectWarning("Subscription " + sub0 + " will move from A to the tenant's default group")
	expectWrites(t, tenant, "PUT A/subscriptions/"+sub1, "DELETE A/subscriptions/"+sub0)
	w.ExpectAttributes(associationAddress, map[string]string{"id": "/subscriptions/" + sub1})
}

func TestTwoAssociationsSwapTheirSubscriptions(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("a", sub0, "A") + association("b", sub1, "B"))
	w.Apply()

	tenant.ResetLog()
	w.Write(association("a", sub1, "A") + association("b", sub0, "B"))
	w.Apply().AllowWarning("will move from")
	expectVisits(t, tenant, sub0, "B")
	expectVisits(t, tenant, sub1, "A")
}
