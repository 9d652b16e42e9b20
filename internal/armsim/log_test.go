package armsim_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func summaries(requests []armsim.Request) []string {
	var lines []string
	for _, r := range requests {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(r, " ", r.Status, " ", r.Code)))
	}
	return lines
}

func TestTheLogSortsReadsFromWrites(t *testing.T) {
	c := start(t, armsim.Instant())
	watched := make(chan armsim.Request, 10)
	c.Watch(func(r armsim.Request) { watched <- r })
	c.signIn(armsim.TenantID, armsim.ClientID, armsim.ClientSecret).is(200)
	c.get(groupA + "?$expand=path")
	c.post(management+"/getEntities", "")
	c.patch(groupA, `{"displayName":"x"}`)
	c.delete(groupA)

	sequence(t, "reads", summaries(c.Reads()), "GET "+groupA+" 200", "POST "+management+"/getEntities 200")
	sequence(t, "writes", summaries(c.Writes()), "PATCH "+groupA+" 200", "DELETE "+groupA+" 400 BadRequest")
	equal(t, "query", c.Reads()[0].Query.Get("$expand"), "path")
	equal(t, "requests", len(c.Requests()), 5)
	equal(t, "watched requests", len(watched), 5)

	outsider := client{Tenant: c.Tenant, t: t}
	outsider.get("/armsim/requests?only=writes").has("*.method", "PATCH,DELETE").has("0.body", `{"displayName":"x"}`).has("0.caller", armsim.CallerID)
	outsider.get("/armsim/requests?only=reads").has("*.method", "GET,POST")
	outsider.get("/armsim/requests?only=write").refused(400, "BadRequest", "writes, reads and unrouted")
	everything := outsider.get("/armsim/requests").has("0.kind", "sign-in").body
	if strings.Contains(everything, armsim.ClientSecret) || strings.Contains(everything, c.token) {
		t.Errorf("the served log holds a credential: %s", everything)
	}
	outsider.delete("/armsim/requests").is(204)
	outsider.get("/armsim/requests").has("", "[]")
}

func TestWhatIsNotModelledFailsLoudly(t *testing.T) {
	c := start(t, armsim.Instant())
	paths := []string{
		resourceGroup, groupA + "?$filter=x", subscription + roleAssignments + "?$filter=x", subscription + roles + "?$filter=x",
		subscription + definitions + "?$filter=x", subscription + assignments + "?$filter=x",
	}
	for _, path := range paths {
		c.get(path).refused(501, "NotImplemented", "does not model")
	}
	c.post(groupA, "").refused(501, "NotImplemented", "POST "+groupA)
	c.Inject(armsim.Fault{Status: 501})
	c.get(groupA).is(501)
	c.ResetLog()
	equal(t, "unrouted requests", len(c.Unrouted()), len(paths)+1)
	c.get("/armsim/requests?only=unrouted").has("0.path", resourceGroup)
}

func TestHistoriesHoldEveryStepUntilReset(t *testing.T) {
	c := start(t, armsim.Instant())
	path, body := subscription+roleAssignments+"/"+numbered(1), roleAssignment(armsim.ReaderRole, armsim.PrincipalID)
	c.put(path, body).is(201)
	c.put(path, body).is(201)
	c.delete(path).is(200)
	c.Place(guid, "A2")
	c.put(groupA1+subscription, "").is(200)
	c.put(groupA1+subscription, "").is(200)

	var events []string
	for _, event := range c.RoleAssignmentHistory() {
		events = append(events, fmt.Sprint(event.RoleAssignment.ID(), " ", event.Deleted))
	}
	sequence(t, "role assignment history", events, path+" false", path+" true")
	sequence(t, "groups entered", c.Visited(subscription), "A2", "A1")
	c.ResetLog()
	equal(t, "entries after a reset", len(c.RoleAssignmentHistory())+len(c.Visited(guid))+len(c.Requests()), 0)
}

func TestAnOutOfBandRequestObeysTheRulesAndNothingElse(t *testing.T) {
	c := start(t, armsim.Hostile())
	c.Inject(armsim.Fault{Cut: true})
	_, err := c.Do(armsim.OtherCallerID, http.MethodPut, groups+"/new", "{}")
	must(t, err)
	listed, err := c.Do(armsim.OtherCallerID, http.MethodGet, groups, "")
	must(t, err)
	equal(t, "groups", valueAt(listed, "value.*.name"), list(armsim.TenantID, "A", "A1", "A2", "new"))

	_, err = c.Do(armsim.OtherCallerID, http.MethodDelete, groupA1+subscription, "")
	if refusal, is := errors.AsType[*armsim.Refusal](err); !is || refusal.Message != moveFailed {
		t.Errorf("got %v, want the custom role refusal", err)
	}
	equal(t, "logged requests", len(c.Requests()), 0)
}
