package managementgroup_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	associationType    = "azscope_management_group_subscription_association"
	associationAddress = associationType + ".this"
	groups             = "/providers/Microsoft.Management/managementGroups/"
	root               = armsim.TenantID

	ownerRole  = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
	readerRole = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
)

var sub0, sub1, sub2, sub3 = armsim.SubscriptionGUID(0), armsim.SubscriptionGUID(1), armsim.SubscriptionGUID(2), armsim.SubscriptionGUID(3)

// tenantWithGroups holds the groups A, B and C, and four subscriptions, all under the root.
func tenantWithGroups(t testing.TB, behaviour armsim.Behaviour) *armsim.Tenant {
	t.Helper()
	tenant := acctest.Simulated(t, behaviour)
	for _, name := range []string{"A", "B", "C"} {
		tenant.AddGroup(name, "")
	}
	tenant.Place(sub2, "")
	tenant.Place(sub3, "")
	tenant.ResetLog()
	return tenant
}

func setUp(t *testing.T) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	t.Parallel()
	tenant := tenantWithGroups(t, armsim.Instant())
	return tenant, acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
}

func association(name, subscription, group string, more ...string) string {
	return fmt.Sprintf("resource %q %q {\n  subscription_id = %q\n  management_group_id = %q\n  %s\n}\n",
		associationType, name, subscription, group, strings.Join(more, "\n  "))
}

func group(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"azscope_management_group\" %q {\n  name = %[1]q\n  %s\n}\n", name, strings.Join(arguments, "\n  "))
}

func subscriptionIDs(subscriptions ...string) string {
	return "subscription_ids = " + list(subscriptions...)
}

func list(items ...string) string {
	if len(items) == 0 {
		return "[]"
	}
	return `["` + strings.Join(items, `","`) + `"]`
}

func expectVisits(t *testing.T, tenant *armsim.Tenant, subscription string, want ...string) {
	t.Helper()
	if got := tenant.Visited(subscription); !slices.Equal(got, want) {
		t.Errorf("subscription %s visited %v, want %v", subscription, got, want)
	}
}

func expectWrites(t *testing.T, tenant *armsim.Tenant, want ...string) {
	t.Helper()
	var got []string
	for _, request := range tenant.Writes() {
		got = append(got, request.Method+" "+strings.TrimPrefix(request.Path, groups))
	}
	if !slices.Equal(got, want) {
		t.Errorf("wrote %v, want %v", got, want)
	}
}

// inOrder holds back the requests that later matches until one that earlier matches has taken effect.
func inOrder(t *testing.T, tenant *armsim.Tenant, earlier, later armsim.Fault) {
	t.Helper()
	done := make(chan struct{})
	finish := sync.OnceFunc(func() { close(done) })
	t.Cleanup(finish)
	earlier.After = func(armsim.Request) { finish() }
	later.Before = func(armsim.Request) { <-done }
	tenant.Inject(earlier)
	tenant.Inject(later)
}

// callerWith registers an application that holds a role at each of the scopes.
func callerWith(tenant *armsim.Tenant, role string, scopes ...string) armsim.Caller {
	caller := tenant.AddCaller(armsim.Caller{})
	for _, scope := range scopes {
		tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: role, PrincipalID: caller.ObjectID})
	}
	return caller
}
