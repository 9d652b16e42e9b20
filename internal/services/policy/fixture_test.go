package policy_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	platform     = "/providers/Microsoft.Management/managementGroups/Platform"
	subscription = "/subscriptions/" + armsim.DefaultSubscription

	definitions = "/providers/Microsoft.Authorization/policyDefinitions/"
	sets        = "/providers/Microsoft.Authorization/policySetDefinitions/"
	assignments = "/providers/Microsoft.Authorization/policyAssignments/"

	allowedLocations = armsim.AllowedLocationsPolicy

	plainRule = `{"if":{"field":"name","equals":"x"},"then":{"effect":"audit"}}`
	// tagDefinition has one parameter without a default, and one with allowed values.
	tagDefinition = `{"properties":{"displayName":"Tag","mode":"All",
		"parameters":{"tag":{"type":"String"},"effect":{"type":"String","defaultValue":"Audit","allowedValues":["Audit","Modify"]}},
		"policyRule":{"if":{"field":"[parameters('tag')]","exists":false},"then":{"effect":"[parameters('effect')]"}}}}`
)

// fixture is a workspace and its tenant, in which the group Platform holds the default subscription.
type fixture struct {
	*acctest.Workspace
	tenant *armsim.Tenant
	t      testing.TB
}

func newFixture(t testing.TB, behaviour armsim.Behaviour, options acctest.Options) fixture {
	t.Helper()
	tenant := acctest.Simulated(t, behaviour)
	tenant.AddGroup("Platform", "")
	tenant.Place(armsim.DefaultSubscription, "Platform")
	return fixture{acctest.NewWorkspace(t, tenant.Env(), options), tenant, t}
}

// start begins a parallel test on a tenant that answers at once, and every open question about policy the awkward way.
func start(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return newFixture(t, armsim.Behaviour{PolicyGuesses: armsim.Hostile().PolicyGuesses}, acctest.Options{})
}

// call makes a request as somebody else.
func (f fixture) call(method, id, body string) policyjson.Value {
	f.t.Helper()
	answer, err := f.tenant.Do(armsim.OtherCallerID, method, id, body)
	if err != nil {
		f.t.Fatalf("%s %s: %v", method, id, err)
	}
	value, err := policyjson.Stored(string(answer))
	if err != nil {
		f.t.Fatal(err)
	}
	return value
}

func (f fixture) put(id, body string, arguments ...any) {
	f.t.Helper()
	f.call(http.MethodPut, id, fmt.Sprintf(body, arguments...))
}

func (f fixture) stored(id string) policyjson.Value {
	f.t.Helper()
	return f.call(http.MethodGet, id, "")
}

// tamper writes an object back as somebody else, with each old text in its JSON replaced by the new one after it.
func (f fixture) tamper(id string, oldThenNew ...string) {
	f.t.Helper()
	f.call(http.MethodPut, id, replaced(f.t, f.stored(id).String(), oldThenNew...))
}

// expectStored fails the test unless the object's JSON in the tenant holds each text.
func (f fixture) expectStored(id string, texts ...string) {
	f.t.Helper()
	stored := f.stored(id).String()
	for _, text := range texts {
		if !strings.Contains(stored, text) {
			f.t.Errorf("%s lacks %s:\n%s", id, text, stored)
		}
	}
}

func (f fixture) expectGone(ids ...string) {
	f.t.Helper()
	for _, id := range ids {
		if _, err := f.tenant.Do(armsim.OtherCallerID, http.MethodGet, id, ""); err == nil {
			f.t.Errorf("%s still exists", id)
		}
	}
}

func (f fixture) expectNoRepeatedRead() {
	f.t.Helper()
	seen := map[string]bool{}
	for _, read := range f.tenant.Reads() {
		request := read.Path + "?" + read.Query.Encode()
		if seen[request] {
			f.t.Errorf("%s was read again", request)
		}
		seen[request] = true
	}
}

// edit changes the configuration as tamper does an object.
func (f fixture) edit(oldThenNew ...string) {
	f.t.Helper()
	f.WriteFile("main.tf", replaced(f.t, f.ReadFile("main.tf"), oldThenNew...))
}

func replaced(t testing.TB, text string, oldThenNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldThenNew); i += 2 {
		if !strings.Contains(text, oldThenNew[i]) {
			t.Fatalf("there is no %s to replace in:\n%s", oldThenNew[i], text)
		}
		text = strings.ReplaceAll(text, oldThenNew[i], oldThenNew[i+1])
	}
	return text
}

// all gives each address the same planned action.
func all(action string, addresses ...string) map[string]string {
	changes := map[string]string{}
	for _, address := range addresses {
		changes[address] = action
	}
	return changes
}

// plannedValues saves a plan, and returns what it shows for a resource: the known values, and which are unknown.
func (f fixture) plannedValues(address string) (after, unknown policyjson.Value) {
	f.t.Helper()
	f.Plan("-out=saved")
	plan, err := policyjson.Stored(f.Run("show", "-json", "saved").ExpectSuccess().Output)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, change := range plan.Get("resource_changes").Items() {
		if change.Get("address").Text() == address {
			return change.Get("change", "after"), change.Get("change", "after_unknown")
		}
	}
	f.t.Fatalf("%s is not in the plan", address)
	return after, unknown
}

// column joins one string field of each item, with ? where there is none.
func column(array policyjson.Value, key string) string {
	var texts []string
	for _, item := range array.Items() {
		texts = append(texts, cmp.Or(item.Get(key).Text(), "?"))
	}
	return strings.Join(texts, " ")
}
