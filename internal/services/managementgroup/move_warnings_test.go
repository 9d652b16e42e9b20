package managementgroup_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// governed puts four enforced policy assignments and a role assignment on A, and one enforced policy assignment on B.
// Nothing else that it assigns changes with a move between them.
func governed(t *testing.T, tenant *armsim.Tenant) {
	t.Helper()
	for _, name := range []string{"deny-1", "deny-2", "deny-3", "deny-4"} {
		assignPolicy(t, tenant, groups+"A", name)
	}
	assignPolicy(t, tenant, groups+"B", "at-b")
	assignPolicy(t, tenant, groups+root, "everywhere")
	const unenforced = `{"properties":{"policyDefinitionId":"/providers/Microsoft.Authorization/policyDefinitions/b111d000-0000-4000-8000-000000000001","enforcementMode":"DoNotEnforce"}}`
	if _, err := tenant.Do(armsim.CallerID, http.MethodPut, groups+"A"+acctest.Authorization+"policyAssignments/trial", unenforced); err != nil {
		t.Fatal(err)
	}
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + "A", RoleID: readerRole, PrincipalID: armsim.PrincipalID})
	for _, name := range []string{"A", "B"} {
		tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + name, RoleID: ownerRole, PrincipalID: armsim.CallerID})
	}
}

const (
	losesPolicies = "loses 4 enforced policy assignments: deny-1, deny-2, deny-3 and 1 more"
	losesRole     = "loses 1 role assignment: Reader for " + armsim.PrincipalID
	gainsPolicy   = "gains 1 enforced policy assignment: at-b"
)

func parent(name string) string { return fmt.Sprintf("parent_management_group_id = %q", name) }

func TestEachKindOfMoveSaysWhatItLosesAndGains(t *testing.T) {
	tenant, w := setUp(t)
	tenant.AddGroup("A2", "A")
	w.Write(group("Team", parent("A")) + association("this", sub0, "A") + association("parked", sub3, "A", `on_destroy = "`+groups+`B"`))
	w.Apply()
	governed(t, tenant)
	tenant.Place(sub1, "A")

	for _, test := range []struct{ config, summary string }{
		{group("Team", parent("A")) + association("this", sub0, "B"), "Moving from A to B changes"},
		{group("Team", parent("B")) + association("this", sub0, "A2"), "Moving from A to B changes"},
		// A group that does not exist yet is judged by the parent that the plan gives it.
		{group("Team", parent("A")) + association("this", sub0, "A") + group("New", parent("B"), subscriptionIDs(sub1)), "Moving from A to New changes"},
		{group("Team", parent("A")) + association("this", sub0, "New") + group("New", parent("B")), "Moving from A to New changes"},
	} {
		w.Write(test.config)
		w.Plan().ExpectWarning(test.summary, losesPolicies, losesRole, gainsPolicy).ExpectWarning(sub3+" will move from A to B", losesPolicies, gainsPolicy)
	}
}

func TestAMoveToAnUnknownGroupWarnsOfWhatItMayLose(t *testing.T) {
	tenant, w := setUp(t)
	governed(t, tenant)
	tenant.Place(sub0, "A")
	w.Write(group("New") + association("this", sub0, "${"+groupType+".New.id}") + association("ungoverned", sub1, "${"+groupType+".New.id}"))
	w.Plan().ExpectWarning("Moving from A to a group that is not known until apply may change", losesPolicies, losesRole).ExpectNoWarning("everywhere")
}

func TestAnExcludedSubscriptionNeitherHidesNorSharesALoss(t *testing.T) {
	tenant, w := setUp(t)
	assignPolicy(t, tenant, groups+"A", "spares-one", "/subscriptions/"+sub0)
	assignPolicy(t, tenant, groups+root, "spares-c", groups+"C")
	for _, subscription := range []string{sub0, sub1} {
		tenant.Place(subscription, "A")
	}
	w.Write(association("spared", sub0, "B") + association("this", sub1, "B", "depends_on = ["+associationType+".spared]") + association("root", sub2, "C"))
	w.Plan().ExpectWarning(associationAddress, "from A to B", "loses 1 enforced policy assignment: spares-one").ExpectWarning("to C", "loses 1 enforced policy assignment: spares-c").
		ExpectNoWarning(associationType + ".spared")
}

func TestSixHundredMovesShareOneWarningAndTheirReads(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Adjust(func(b *armsim.Behaviour) { b.PageSize = armsim.Azure().PageSize })
	governed(t, tenant)
	for n := range 600 {
		tenant.Place(armsim.SubscriptionGUID(n), "A")
	}
	tenant.ResetLog()
	w.Write(association("this", "${local.subscriptions[count.index]}", "B", "count = 600") +
		`locals { subscriptions = formatlist("%08d-5ab5-4c00-8000-00000000abcd", range(600)) }`)
	result := w.Plan().ExpectWarning("Moving from A to B", losesPolicies)
	if requests := tenant.Requests(); len(result.Changes) != 600 || len(result.Warnings) != 1 || len(requests) > 20 {
		t.Errorf("%d moves gave %d warnings, by %d requests: %v", len(result.Changes), len(result.Warnings), len(requests), requests)
	}
	t.Logf("%d requests", len(tenant.Requests()))
}

// The harness fails these on any warning.
func TestAPlanThatAppliesCleanlyHasNoWarning(t *testing.T) {
	tenant, w := setUp(t)
	const keep = `on_destroy = "keep"`
	after := func(name string) string { return "depends_on = [" + groupType + "." + name + "]" }
	w.Write(group("From", subscriptionIDs(sub0)) + group("To", subscriptionIDs(sub1)) + group("Top") + group("Child", parent("Top"), after("Top")) +
		association("this", sub2, "Child", `on_destroy = "`+groups+`Child"`, after("Child")) + association("kept", sub3, "A", keep))
	w.Apply()

	// Each list gives to the other, so one giver is planned before its taker, and one after.
	tenant.ResetLog()
	w.Write(group("From", subscriptionIDs(sub1)) + group("To", subscriptionIDs(sub0)) + group("Top") + group("Child", parent("Top"), after("Top")) +
		association("this", sub2, "A", keep, after("Child")))
	w.Apply()
	expectVisits(t, tenant, sub0, "To")
	expectVisits(t, tenant, sub1, "From")

	w.Write(group("From", subscriptionIDs(sub1)) + group("To", subscriptionIDs(sub0)))
	w.Apply()
}

func TestAListWaitsForATakerThatStartsLateButWarnsOfOneThatWaitsForIt(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("From", subscriptionIDs(sub0, sub1)))
	w.Apply()

	tenant.ResetLog()
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/Slow", Times: 1, Before: func(armsim.Request) { time.Sleep(4 * time.Second) }})
	w.Write(group("From", subscriptionIDs()) + group("Slow") + group("Late", subscriptionIDs(sub0), "depends_on = ["+groupType+".Slow]") +
		group("Dependant", subscriptionIDs(sub1), "depends_on = ["+groupType+".From]"))
	w.Apply().ExpectWarning(sub1+" will move from From to the tenant's default group", "unless another resource takes it")
	expectVisits(t, tenant, sub0, "Late")
	expectVisits(t, tenant, sub1, root, "Dependant")
}

func TestAListKeepsASubscriptionWhoseTakerAFailureHoldsBack(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("From", subscriptionIDs(sub0)))
	w.Apply()

	tenant.ResetLog()
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/Refused", Status: http.StatusBadRequest, Code: "BadRequest"})
	w.Write(group("From", subscriptionIDs()) + group("Refused") + group("To", subscriptionIDs(sub0), "depends_on = ["+groupType+".Refused]"))
	w.TryApply().ExpectError("Cannot release subscription "+sub0, "another change in this apply has failed")
	tenant.ClearFaults()
	w.Apply()
	expectVisits(t, tenant, sub0, "To")
}

func TestAnObstacleThatThePlanRemovesIsNoWarning(t *testing.T) {
	tenant, w := setUp(t)
	const role = `
resource "azscope_role_definition" "this" {
  name              = "Only In A"
  scope             = "` + groups + `A"
  assignable_scopes = %s
}
`
	first := "depends_on = [azscope_role_definition.this]"
	w.Write(role+association("this", sub0, "A", first)+group("Top")+group("Child", parent("Top"), "depends_on = ["+groupType+".Top]"), list(groups+"A"))
	w.Apply()
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: "/subscriptions/" + sub0, RoleID: tenant.CustomRoles()[0].ID, PrincipalID: armsim.PrincipalID})

	w.Write(role+association("this", sub0, "B", first)+group("Child", parent(root))+group("Top", parent("Child"), "depends_on = ["+groupType+".Child]"),
		list(groups+"A", "/subscriptions/"+sub0))
	w.Apply()
	if tenant.ParentOf(sub0) != "B" || tenant.ParentOf("Top") != "Child" {
		t.Errorf("the subscription is in %s, and Top under %s", tenant.ParentOf(sub0), tenant.ParentOf("Top"))
	}
}

func TestARenameWarnsOfWhatItsChildrenMayLose(t *testing.T) {
	tenant, w := setUp(t)
	const config = `resource "azscope_management_group" "this" { name = %q }`
	w.Write(config, "Old")
	w.Apply()
	tenant.Place(sub0, "Old")
	assignPolicy(t, tenant, groups+"Old", "deny")
	w.Write(config, "New")
	w.Plan().ExpectWarning("Replacing management group Old may leave", sub0, "loses 1 enforced policy assignment: deny", "create_before_destroy")
}

func TestARenameSaysWhatItsNewListLosesAndGains(t *testing.T) {
	tenant, w := setUp(t)
	const config = "resource \"azscope_management_group\" \"this\" {\n name = %q\n %s\n %s\n}"
	w.Write(config, "Old", parent("C"), subscriptionIDs(sub1))
	w.Apply()
	governed(t, tenant)
	tenant.Place(sub0, "A")
	w.AllowWarning(sub1 + " will move from Old")

	w.Write(config, "New", parent("C"), subscriptionIDs(sub0, sub1))
	w.Plan().ExpectWarning("Moving from A to New changes", losesPolicies, losesRole)
	w.Write(config, "New", parent("B"), subscriptionIDs(sub1))
	w.Plan().ExpectWarning("Moving from Old to New changes", gainsPolicy)
}
