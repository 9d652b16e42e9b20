package archetypes_test

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// replay rebuilds, from the writes that a tenant accepted, where everything sits and what is assigned there.
type replay struct {
	// parents holds groups by name, and subscriptions by GUID.
	parents map[string]string
	// assigned gives the group of each policy and role assignment, by ID.
	assigned map[string]string
	// ignoreIdentities leaves out the role assignments of policy assignments' identities.
	ignoreIdentities bool
}

func (r replay) apply(write armsim.Request) {
	id := strings.ToLower(write.Path)
	rest, atGroup := strings.CutPrefix(id, strings.ToLower(armsim.GroupID("")))
	if !atGroup || write.Status >= http.StatusMultipleChoices {
		return
	}
	group, rest, _ := strings.Cut(rest, "/")
	body, _ := policyjson.Stored(write.Body)
	switch properties := body.Get("properties"); {
	case write.Method == http.MethodDelete && rest == "":
		maps.DeleteFunc(r.assigned, func(_, at string) bool { return at == group })
	case write.Method == http.MethodDelete && strings.HasPrefix(rest, "subscriptions/"):
		delete(r.parents, path.Base(rest))
	case write.Method == http.MethodDelete:
		delete(r.assigned, id)
	case rest == "":
		if parent := properties.Get("details", "parent", "id").Text() + body.Get("parentGroupId").Text(); parent != "" {
			r.parents[group] = strings.ToLower(path.Base(parent))
		}
	case strings.HasPrefix(rest, "subscriptions/"):
		r.parents[path.Base(rest)] = group
	case strings.Contains(rest, "/policyassignments/"),
		strings.Contains(rest, "/roleassignments/") && (!r.ignoreIdentities || properties.Get("principalType").Text() != "ServicePrincipal"):
		r.assigned[id] = group
	}
}

// inherited lists the assignments at the groups above the default subscription.
func (r replay) inherited() (ids []string) {
	for group := r.parents[armsim.DefaultSubscription]; group != ""; group = r.parents[group] {
		for id, at := range r.assigned {
			if at == group {
				ids = append(ids, id)
			}
		}
	}
	return slices.Sorted(slices.Values(ids))
}

// firstGap runs a change, and returns the first write after which the default subscription inherited neither all that it
// did before nor all that it does afterwards. The tenant's log must go back to the first apply.
func firstGap(t *testing.T, tenant *armsim.Tenant, ignoreIdentities bool, change func()) string {
	t.Helper()
	r := replay{map[string]string{}, map[string]string{}, ignoreIdentities}
	earlier := tenant.Writes()
	for _, write := range earlier {
		r.apply(write)
	}
	change()
	writes, moments := tenant.Writes()[len(earlier):], [][]string{r.inherited()}
	for _, write := range writes {
		r.apply(write)
		moments = append(moments, r.inherited())
	}
	before, after := moments[0], moments[len(writes)]
	if len(before) == 0 || len(after) == 0 || len(writes) == 0 {
		t.Fatalf("over %d writes, the subscription went from %q to %q", len(writes), before, after)
	}
	for i, moment := range moments[1:] {
		lacks := func(id string) bool { return !slices.Contains(moment, id) }
		if slices.ContainsFunc(before, lacks) && slices.ContainsFunc(after, lacks) {
			return writes[i].String()
		}
	}
	return ""
}

// applyWithNoGap fails the test if the default subscription is ever without its policy and access.
func applyWithNoGap(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace, ignoreIdentities bool) (result acctest.Result) {
	t.Helper()
	if write := firstGap(t, tenant, ignoreIdentities, func() { result = w.Apply() }); write != "" {
		t.Errorf("the subscription had neither its old assignments nor its new ones after %s. The writes were:\n%s", write, tenant.Writes())
	}
	return result
}

// slowDownNewAssignments lets a delete overtake the creates, unless something holds it back.
func (s site) slowDownNewAssignments() {
	s.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "Assignments/", Before: func(armsim.Request) { time.Sleep(300 * time.Millisecond) }})
}
