package armsim_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// Paths are spelled out here, not taken from the simulator, so that a wrong one there fails.
const (
	management      = "/providers/Microsoft.Management"
	groups          = management + "/managementGroups"
	authorization   = "/providers/Microsoft.Authorization"
	roles           = authorization + "/roleDefinitions"
	roleAssignments = authorization + "/roleAssignments"
	definitions     = authorization + "/policyDefinitions"
	sets            = authorization + "/policySetDefinitions"
	assignments     = authorization + "/policyAssignments"
	locks           = authorization + "/locks"

	root          = groups + "/" + armsim.TenantID
	groupA        = groups + "/A"
	groupA1       = groups + "/A1"
	groupA2       = groups + "/A2"
	guid          = armsim.DefaultSubscription
	subscription  = "/subscriptions/" + guid
	resourceGroup = subscription + "/resourceGroups/Apps"

	// absent is what a path leads to if a key is missing.
	absent = "(absent)"
)

// numbered gives a GUID that the tenant does not know.
func numbered(n int) string { return fmt.Sprintf("%08d-aaaa-4aaa-8aaa-aaaaaaaaaaaa", n) }

// client calls one tenant over plain HTTP as one caller, and never retries.
type client struct {
	*armsim.Tenant
	t       *testing.T
	caller  armsim.Caller
	token   string
	noCache bool
}

// start gives a parallel test a tenant of its own that holds the founding case.
func start(t *testing.T, behaviour armsim.Behaviour) client {
	t.Helper()
	t.Parallel()
	tenant, err := armsim.Start(behaviour)
	must(t, err)
	t.Cleanup(tenant.Close)
	tenant.SeedFoundingCase()
	tenant.ResetLog()
	return client{Tenant: tenant, t: t, caller: armsim.Caller{ObjectID: armsim.CallerID, ClientID: armsim.ClientID}}.withNewToken()
}

func (c client) withNewToken() client {
	c.token = c.Token(c.caller.ClientID)
	return c
}

func (c client) uncached() client {
	c.noCache = true
	return c
}

// holding is a new caller with one role at each of the scopes.
func (c client) holding(role string, scopes ...string) client {
	c.caller = c.AddCaller(armsim.Caller{})
	return c.withNewToken().alsoHolding(role, scopes...)
}

func (c client) alsoHolding(role string, scopes ...string) client {
	for _, scope := range scopes {
		c.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: role, PrincipalID: c.caller.ObjectID})
	}
	return c
}

func (c client) get(path string) answer         { return c.send(http.MethodGet, path, "") }
func (c client) put(path, body string) answer   { return c.send(http.MethodPut, path, body) }
func (c client) patch(path, body string) answer { return c.send(http.MethodPatch, path, body) }
func (c client) post(path, body string) answer  { return c.send(http.MethodPost, path, body) }
func (c client) delete(path string) answer      { return c.send(http.MethodDelete, path, "") }

// send takes a path, to which it adds an api-version, or a whole URL that the tenant gave out.
func (c client) send(method, target, body string) answer {
	if strings.HasPrefix(target, "/") {
		path, query, _ := strings.Cut(strings.ReplaceAll(target, " ", "%20"), "?")
		target = c.URL() + path + "?" + strings.TrimPrefix(query+"&api-version="+versionFor(path), "&")
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, target, strings.NewReader(body))
	must(c.t, err)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.noCache {
		request.Header.Set("Cache-Control", "no-cache")
	}
	request.Close = true // net/http would repeat a read that is cut on a connection it has used before.
	got := answer{t: c.t, request: method + " " + target}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		got.body = err.Error()
		return got
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(c.t, err)
	got.status, got.header, got.body = response.StatusCode, response.Header, string(content)
	return got
}

func versionFor(path string) string {
	switch path = strings.ToLower(path); {
	case strings.Contains(path, "microsoft.authorization/policyexemptions"):
		return "2022-07-01-preview"
	case strings.Contains(path, "microsoft.policyinsights"):
		return "2021-10-01"
	case strings.Contains(path, "microsoft.authorization/policy"):
		return "2025-01-01"
	case strings.Contains(path, "microsoft.authorization/role"):
		return "2022-04-01"
	case strings.Contains(path, "microsoft.authorization/locks"):
		return "2020-05-01"
	case strings.Contains(path, "microsoft.management"):
		return "2023-04-01"
	case strings.HasSuffix(path, "/providers"):
		return "2022-09-01"
	default:
		return "2022-12-01"
	}
}

// statuses reads a path that many times.
func (c client) statuses(path string, times int) []int {
	var seen []int
	for range times {
		seen = append(seen, c.get(path).status)
	}
	return seen
}

// answer has status zero if the connection was cut.
type answer struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d: %s", a.request, a.status, status, a.body)
	}
	return a
}

// refused checks the status, the code and parts of the message.
func (a answer) refused(status int, code string, parts ...string) answer {
	a.t.Helper()
	a.is(status).has("error.code", code)
	for _, part := range parts {
		if message := a.at("error.message"); !strings.Contains(message, part) {
			a.t.Errorf("%s: message %q lacks %q", a.request, message, part)
		}
	}
	return a
}

func (a answer) has(path, want string) answer {
	a.t.Helper()
	if got := a.at(path); got != want {
		a.t.Errorf("%s: %s is %q, want %q", a.request, path, got, want)
	}
	return a
}

func (a answer) hasText(want string) {
	a.t.Helper()
	if !strings.Contains(a.body, want) {
		a.t.Errorf("%s: body lacks %s: %s", a.request, want, a.body)
	}
}

func (a answer) hasHeader(name, want string) answer {
	a.t.Helper()
	if got := a.header.Get(name); got != want {
		a.t.Errorf("%s: header %s is %q, want %q", a.request, name, got, want)
	}
	return a
}

// at follows dotted keys and indexes. It gives a string bare and any other value as JSON; "*" joins a list's with commas.
func (a answer) at(path string) string {
	a.t.Helper()
	if !json.Valid([]byte(a.body)) {
		a.t.Fatalf("%s: %d with a body that is not JSON: %s", a.request, a.status, a.body)
	}
	return valueAt(json.RawMessage(a.body), path)
}

func valueAt(value json.RawMessage, path string) string {
	var text string
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	key, rest, _ := strings.Cut(path, ".")
	index, notIndex := strconv.Atoi(key)
	switch {
	case path == "" && strings.HasPrefix(string(value), `"`) && json.Unmarshal(value, &text) == nil:
		return text
	case path == "":
		return cmp.Or(string(value), absent)
	case json.Unmarshal(value, &fields) == nil:
		return valueAt(fields[key], rest)
	case json.Unmarshal(value, &items) == nil && key == "*":
		var values []string
		for _, item := range items {
			values = append(values, valueAt(item, rest))
		}
		return strings.Join(values, ",")
	case notIndex == nil && index < len(items):
		return valueAt(items[index], rest)
	}
	return absent
}

func list(values ...string) string { return strings.Join(values, ",") }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func differ(t *testing.T, what, one, other string) {
	t.Helper()
	if one == other {
		t.Errorf("%s: both are %q", what, one)
	}
}

func sequence[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
