package query

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestScopeAndRecursiveChooseWhatIsListed(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	searches := map[string]struct {
		config string
		wanted func(string) bool
	}{
		"tenant":               {``, anywhere},
		"tenant_by_guid":       {`scope = "` + armsim.TenantID + `"`, anywhere},
		"root_alone":           {`recursive = false`, at(root)},
		"group":                {`scope = " platform "`, within(platform, corp, shared, app)},
		"group_alone":          {`scope = "` + strings.ToUpper(platform) + "/\"\n recursive = false", at(platform)},
		"subscription":         {`scope = "` + armsim.SubscriptionGUID(2) + `"`, within(app)},
		"subscription_alone":   {`scope = "` + app + "\"\n recursive = false", at(app)},
		"resource_group":       {`scope = "` + strings.ToLower(appGroup) + `"`, within(appGroup)},
		"resource_group_alone": {`scope = "` + appGroup + "\"\n recursive = false", at(appGroup)},
		"resource_alone":       {`scope = "` + account + "\"\n recursive = false", at(account)},
	}
	var blocks strings.Builder
	for name, search := range searches {
		blocks.WriteString(lists(name, search.config, e.types()...))
	}
	result := query(newWorkspace(t, e.Env()), blocks.String()).ExpectSuccess().ExpectNoWarning()
	for name, search := range searches {
		for _, typeName := range e.types() {
			want := e.ids(typeName, search.wanted)
			if typeName == associationType && strings.HasPrefix(name, "subscription") {
				want = []string{app}
			}
			expectFound(t, result, typeName, name, want)
		}
	}
	if got := result.Found["list."+roleAssignmentType+".group_alone"][0].DisplayName; !strings.HasPrefix(got, "Reader for ") || !strings.HasSuffix(got, armsim.PrincipalID) {
		t.Errorf("a role assignment is displayed as %q, want its role and principal", got)
	}
}

func TestAHostileTenantGivesTheSameListsInTheSameOrder(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	calm := query(w, lists("all", "", e.types()...)).ExpectSuccess()
	e.Adjust(func(b *armsim.Behaviour) { *b = armsim.Hostile() })
	e.Settle()
	hostile := query(w, lists("all", "", e.types()...)).ExpectSuccess().ExpectNoWarning()
	if got, want := strings.ToLower(fmt.Sprint(hostile.Found)), strings.ToLower(fmt.Sprint(calm.Found)); got != want || len(calm.Found) == 0 {
		t.Errorf("found\n%s\nwant\n%s", got, want)
	}
}

func TestAScopeThatCannotBeReadIsAWarningThatNamesIt(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.Inject(armsim.Fault{Path: corp + authorization, Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	e.Inject(armsim.Fault{Path: shared + authorization, Status: http.StatusNotFound, Code: "SubscriptionNotFound"})
	e.Inject(armsim.Fault{Path: spare + authorization, Status: http.StatusUnauthorized, Code: "InvalidAuthenticationTokenTenant"})
	types := []string{roleAssignmentType, roleType, policyAssignmentType, definitionType, setType}
	result := query(newWorkspace(t, e.Env()), lists("all", "", types...)).ExpectSuccess()
	for _, typeName := range types {
		result.ExpectWarning(typeName+" at "+corp, "AuthorizationFailed").ExpectWarning(typeName+" at "+shared, "SubscriptionNotFound").
			ExpectWarning(typeName+" at "+spare, "InvalidAuthenticationTokenTenant")
		expectFound(t, result, typeName, "all", e.ids(typeName, within(root, platform, app)))
	}
	if len(result.Warnings) != 3*len(types) {
		t.Errorf("want three warnings for each list:\n%s", result.Output)
	}
}

func TestAnObjectWhoseIDCannotBeImportedIsAWarningThatNamesIt(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.AddLock(armsim.ManagementLock{Scope: spare, Name: "last ", Level: armsim.CanNotDelete})
	e.putPolicy(corp+authorization+"policyAssignments/ first", `{"properties": {"policyDefinitionId": %q}}`, platform+authorization+"policySetDefinitions/tags")
	e.putPolicy(appGroup+authorization+"policyExemptions/ first", `{"properties": {"policyAssignmentId": %q, "exemptionCategory": "Waiver"}}`, app+authorization+"policyAssignments/regions")
	types := []string{lockType, policyAssignmentType, exemptionType}
	result := query(newWorkspace(t, e.Env()), lists("all", "", types...)).ExpectSuccess().
		ExpectWarning("every "+lockType+" at "+spare, `/last "`).ExpectWarning("every "+policyAssignmentType+" at "+corp, `/ first"`).ExpectWarning("every "+exemptionType+" at "+app, `/ first"`)
	for _, typeName := range types {
		expectFound(t, result, typeName, "all", e.ids(typeName, anywhere))
	}
}

func TestACallerWithNoRightsAtTheRootFindsWhatItMayRead(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.readerOf(corp))
	result := query(w, lists("all", "", e.types()...)+lists("platform", `scope = "Platform"`, e.types()...)).ExpectSuccess()
	result.ExpectWarning("Cannot list the scopes under "+root).ExpectWarning("Cannot list the scopes under "+platform).ExpectWarning(roleAssignmentType+" at "+root).
		AllowWarning("Cannot list", " at "+root).AllowWarning("Cannot list", " at "+platform)
	for _, typeName := range e.types() {
		expectFound(t, result, typeName, "all", e.ids(typeName, within(corp, app)))
		expectFound(t, result, typeName, "platform", e.ids(typeName, within(corp, app)))
	}
}

func TestRoleAssignmentsWhenPIMDoesNotAnswer(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	e.Inject(armsim.Fault{Path: app + authorization + "roleAssignmentScheduleInstances", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	e.Inject(armsim.Fault{Path: corp + authorization + "roleAssignmentScheduleInstances", Status: http.StatusBadRequest, Code: "InsufficientPermissions"})
	refused := query(w, lists("all", "", roleAssignmentType)).ExpectSuccess()
	for _, scope := range []string{app, corp} {
		refused.ExpectWarning(roleAssignmentType+" at "+scope, "cannot be told from those that PIM made")
	}
	expectFound(t, refused, roleAssignmentType, "all", e.ids(roleAssignmentType, within(root, platform, shared)))

	e.ClearFaults()
	e.Adjust(func(b *armsim.Behaviour) { b.NoPIMLicence = true })
	for _, a := range e.RoleAssignments() {
		if a.PIM != "" {
			e.RemoveRoleAssignment(a.Name)
		}
	}
	unlicensed := query(w, lists("all", "", roleAssignmentType)).ExpectSuccess().ExpectNoWarning()
	expectFound(t, unlicensed, roleAssignmentType, "all", e.ids(roleAssignmentType, anywhere))
}

func TestAListThatCannotBeMadeIsAnError(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	w := newWorkspace(t, e.Env())
	query(w, lists("bad", `scope = "Landing zones"`, lockType)).ExpectError("Invalid scope", "not its display name")
	query(w, lists("above", `scope = "/"`, lockType)).ExpectError("Invalid scope", "leave scope out")
	if requests := e.Requests(); len(requests) > 0 {
		t.Errorf("invalid scopes led to requests: %v", requests)
	}

	e.Inject(armsim.Fault{Path: app + authorization + "locks", Status: http.StatusBadRequest, Code: "Surprise"})
	query(w, lists("typo", `scope = "Elsewhere"`, groupType, roleAssignmentType)+lists("alone", "scope = \"Krop\"\n recursive = false", setType)+
		lists("gone", `scope = "`+subscription(9)+`"`, policyAssignmentType)+lists("all", "", lockType)).
		ExpectError(groupType+" at", "Elsewhere", "does not exist").ExpectError(roleAssignmentType+" at", "Elsewhere", "does not exist").
		ExpectError(setType+" at", "Krop", "does not exist").ExpectError(subscription(9)).ExpectError(app, "Surprise")
}

func TestALimitThatCutsAListShortIsAWarning(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	for n := 3; n < 101; n++ {
		e.Place(armsim.SubscriptionGUID(n), "Corp")
	}
	// The last scope's warning follows the last object that Terraform wants.
	e.Inject(armsim.Fault{Path: subscription(100) + authorization, Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	locks := e.ids(lockType, anywhere)
	result := query(newWorkspace(t, e.Env()), lists("all", "", associationType)+fmt.Sprintf("list %q \"exact\" {\n provider = azscope\n limit = %d\n}\n", lockType, len(locks)))
	result.ExpectSuccess().ExpectWarning(associationType, "limit of 100").ExpectNoWarning(lockType, "limit").ExpectWarning(lockType + " at " + subscription(100))
	expectFound(t, result, lockType, "exact", locks)
	if found := result.Found["list."+associationType+".all"]; len(found) != 100 {
		t.Errorf("found %d associations, want 100", len(found))
	}
}

func TestResultsAreStreamedSoALimitEndsTheWalk(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	for n := 3; n < 100; n++ {
		e.Place(armsim.SubscriptionGUID(n), "Corp")
	}
	result := query(newWorkspace(t, e.Env()), fmt.Sprintf("list %q \"first\" {\n provider = azscope\n limit = 1\n}\n", lockType)).ExpectSuccess().
		ExpectWarning("stops at its limit of 1")
	expectFound(t, result, lockType, "first", e.ids(lockType, at(shared)))
	if reads := len(e.Reads()); reads > 30 {
		t.Errorf("the first of the locks of 100 subscriptions took %d requests", reads)
	}
}

func TestRoleAssignmentsTakeTwoRequestsAScope(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	for n := 3; n < 40; n++ {
		e.Place(armsim.SubscriptionGUID(n), "Corp")
		for _, scope := range []string{subscription(n), subscription(n) + "/resourceGroups/one"} {
			e.expect(roleAssignmentType, scope, "roleAssignments/"+e.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID}).Name)
		}
	}
	e.ResetLog()
	result := query(newWorkspace(t, e.Env()), lists("all", "", roleAssignmentType), "-generate-config-out=generated.tf").ExpectSuccess()
	expectFound(t, result, roleAssignmentType, "all", e.ids(roleAssignmentType, anywhere))

	var others []string
	perScope := map[string]int{}
	for _, request := range e.Reads() {
		if scope, _, isAuthorization := strings.Cut(request.Path, authorization); isAuthorization && scope != "" {
			perScope[scope]++
		} else {
			others = append(others, request.Path)
		}
	}
	for scope, requests := range perScope {
		if requests > 2 {
			t.Errorf("%s took %d requests", scope, requests)
		}
	}
	if want := []string{root + "/descendants", authorization + "roleDefinitions"}; len(perScope) != 3+40 || !slices.Equal(others, want) {
		t.Errorf("asked at %d scopes and for %q, want 3 groups, 40 subscriptions and %q", len(perScope), others, want)
	}
}
