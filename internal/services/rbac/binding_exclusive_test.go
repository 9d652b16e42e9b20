package rbac_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestAnExclusiveBindingRemovesOnlyThoseThatThePlanShowed(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	addReader(tenant, 1)
	w.Write(readers(users(0)))
	w.Apply()
	w.Plan().ExpectEmpty()

	w.Write(readers(users(0), exclusive))
	w.Apply()
	expectReaders(t, tenant, 0)

	addReader(tenant, 2)
	if shown := w.Run("plan", "-out=saved").Output; !strings.Contains(shown, `- "`+principal(2)) {
		t.Errorf("the plan does not show the other holder:\n%s", shown)
	}
	addReader(tenant, 3)
	w.Run("apply", "-json", "saved").ExpectSuccess()
	expectReaders(t, tenant, 0, 3)

	// Listing the holder is the other answer to such a plan.
	tenant.ResetLog()
	w.Write(readers(users(0, 3), exclusive))
	w.Apply()
	expectHistory(t, tenant)
	expectBindingHoldsAll(t, tenant, w)

	addReader(tenant, 4)
	w.Write(readers(users(0, 3)))
	w.Apply()
	expectReaders(t, tenant, 0, 3, 4)
}

func TestOneStaleListingDoesNotSpareAHolderThatThePlanShowed(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(0), exclusive))
	w.Apply()
	stale := listingAsItIsNow(t, tenant)
	addReader(tenant, 1)
	w.Plan("-out=saved")

	stale.Times = 1
	tenant.Inject(stale)
	w.Run("apply", "-json", "saved").ExpectSuccess()
	expectReaders(t, tenant, 0)
}

// listingAsItIsNow goes on answering with the subscription's present role assignments.
func listingAsItIsNow(t *testing.T, tenant *armsim.Tenant) armsim.Fault {
	t.Helper()
	listing, err := tenant.Do(armsim.CallerID, http.MethodGet, subscription+strings.TrimSuffix(assignments, "/")+"?api-version=2022-04-01", "")
	if err != nil {
		t.Fatal(err)
	}
	return armsim.Fault{Match: func(r armsim.Request) bool { return strings.HasSuffix(r.Path, "/roleAssignments") }, Status: http.StatusOK, Body: string(listing)}
}

func TestANewExclusiveBindingSaysWhomTheNextApplyRemoves(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	addReader(tenant, 1)
	w.Write(readers(users(0), exclusive))
	w.Apply().ExpectWarning("The next apply removes", principal(1))
	w.Apply().ExpectChanges(bindingUpdated)
	expectReaders(t, tenant, 0)

	addReader(tenant, 2)
	w.Apply("-destroy")
	expectReaders(t, tenant, 2)
}

func TestAnExclusiveBindingLeavesWhatIsNotItsToRemove(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const team = "7ea30000-0000-4000-8000-000000000001"
	tenant.AddPrincipal(armsim.Principal{ID: team, Type: armsim.GroupPrincipal})
	tenant.AddPrincipal(armsim.Principal{ID: armsim.CallerID, MemberOf: []string{team}})
	protected := []armsim.RoleAssignment{
		{Scope: armsim.GroupID(armsim.TenantID), PrincipalID: principal(1)},
		{Scope: group, PrincipalID: principal(2)},
		{Scope: subscription, PrincipalID: armsim.CallerID},
		{Scope: subscription, PrincipalID: team},
		{Scope: subscription, PrincipalID: principal(3), PIM: armsim.PIMActivation},
		{Scope: subscription, PrincipalID: principal(4), PIM: armsim.PIMTimeBound},
		{Scope: subscription, PrincipalID: principal(5), PIM: armsim.PIMPermanent},
	}
	want := []string{reader(0)}
	for _, a := range protected {
		a.RoleID = armsim.ReaderRole
		want = append(want, access(a.Scope, a.RoleID, tenant.AddRoleAssignment(a).PrincipalID))
	}
	addReader(tenant, 0)
	addReader(tenant, 6)

	// An import takes the caller's own too, which the configuration then leaves out.
	w.Write(readers(users(0), exclusive) + importBlock(bindingAddress, subscription+"|Reader"))
	w.Apply().ExpectWarning("left alone", armsim.CallerID, team, principal(3), principal(4), principal(5))
	expectRoleAssignments(t, tenant, want...)
	w.Plan().ExpectEmpty().ExpectNoWarning()

	// The identity that applies a plan may not be the one that made it.
	applier := tenant.AddCaller(armsim.Caller{})
	for _, role := range []string{armsim.OwnerRole, armsim.ReaderRole} {
		tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: role, PrincipalID: applier.ObjectID})
	}
	w.Plan("-out=saved").ExpectChanges(bindingUpdated)
	w.Env = tenant.EnvFor(applier)
	tenant.ResetLog()
	w.Run("apply", "-json", "saved").ExpectSuccess().ExpectWarning("left alone", applier.ObjectID)
	expectHistory(t, tenant)
}

func TestAnExclusiveBindingThatCannotTellWarns(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(0), exclusive))
	w.Apply()
	addReader(tenant, 1)
	for _, fault := range []armsim.Fault{
		{Status: http.StatusForbidden, Code: "AuthorizationFailed"},
		{Status: http.StatusOK, Body: `{"value":[]}`},
	} {
		fault.Path = "roleAssignmentScheduleInstances"
		tenant.Inject(fault)
		w.Plan().ExpectEmpty().ExpectWarning("left alone", principal(1), "may have it through")
		tenant.ClearFaults()
	}

	tenant.Adjust(func(b *armsim.Behaviour) { b.NoPIMLicence = true })
	w.Apply().ExpectNoWarning()
	expectReaders(t, tenant, 0)
}

func TestAnExclusiveBindingMustBeAloneInGivingItsRole(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	alone := readers(users(0), exclusive)
	w.Write(alone + assignment("below", group, "Reader", principal(1)) + assignment("owner", subscription, "Owner", principal(1)))
	w.Apply()
	tenant.ResetLog()
	// Terraform plans a replacement twice, and applies ignore_changes only the first time.
	w.Write(readers(users(0, 2), exclusive, "lifecycle { ignore_changes = [principal_ids] }"))
	w.Plan("-replace=" + bindingAddress)

	for _, rival := range []string{
		assignment("rival", strings.ToUpper(subscription), roleID(armsim.ReaderRole), principal(1)),
		bindingOf("rival", subscription, "reader", users(1)),
		bindingOf("rival", subscription, "Reader", users(0), exclusive),
	} {
		w.Write(alone + rival)
		w.TryPlan().AllowWarning("removes the principals that are not listed").ExpectError("given by an exclusive binding and by another resource")
	}
}

func TestAValueThatIsUnknownHidesNoRivalOfAnExclusiveBinding(t *testing.T) {
	_, w := start(t, armsim.Instant())
	const unknown = "${terraform_data.late.output}"
	rival := assignment("rival", subscription, "Reader", principal(1))
	w.Write(readers(users(0)) + rival)
	w.Apply()
	for _, config := range []string{
		later("late", subscription, 1) + bindingOf("this", unknown, "Reader", users(0), exclusive) + rival,
		later("late", "true", 1) + readers(users(0), "exclusive = terraform_data.late.output") + rival,
		later("late", "Reader", 1) + readers(users(0), exclusive) + assignment("rival", subscription, unknown, principal(1)),
	} {
		w.Write(config)
		w.TryPlan().ExpectError("given by an exclusive binding and by another resource")
	}
}

func TestAnExclusiveBindingDoesNotWarnOfAHolderThatOnlyAStaleListingHas(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(0), exclusive))
	w.Apply()
	removed := addReader(tenant, 1)
	stale := listingAsItIsNow(t, tenant)
	tenant.RemoveRoleAssignment(removed.Name)
	tenant.Inject(stale)
	w.Plan().ExpectEmpty().ExpectNoWarning()
}
