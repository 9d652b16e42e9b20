package policyroles_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/policyroles"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	group       = "/providers/Microsoft.Management/managementGroups/contoso"
	definitions = "/providers/Microsoft.Authorization/policyDefinitions/"
	contributor = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	reader      = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
	logs        = "/subscriptions/11111111-5ab5-4c00-8000-00000000abcd/resourceGroups/logs"
)

func parse(t *testing.T, document string) policyjson.Value {
	t.Helper()
	value, err := policyjson.Parse(document)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

type readFunc func(context.Context, policyroles.Reference) (*policyroles.Policy, error)

func (readFunc) Expect(context.Context, []policyroles.Reference) {}

func (f readFunc) Read(ctx context.Context, ref policyroles.Reference) (*policyroles.Policy, error) {
	return f(ctx, ref)
}

func TestNeeds(t *testing.T) {
	t.Parallel()
	needing := func(role, declarations string) *policyroles.Policy {
		return &policyroles.Policy{Declarations: parse(t, declarations), Rule: parse(t, `{"then": {"details": {"roleDefinitionIds": ["`+role+`"]}}}`)}
	}
	azure := map[string]*policyroles.Policy{
		definitions + "send": needing("/providers/microsoft.authorization/roleDefinitions/"+strings.ToUpper(contributor),
			`{"target": {"defaultValue": "", "metadata": {"assignPermissions": true}}}`),
		definitions + "read": needing("/subscriptions/11111111-5ab5-4c00-8000-00000000abcd/providers/Microsoft.Authorization/roleDefinitions/"+reader, `{"from": {}}`),
	}
	reference := func(name, values string) policyjson.Reference {
		return policyjson.Reference{DefinitionID: definitions + name, ParameterValues: parse(t, values)}
	}
	const set = group + "/providers/Microsoft.Authorization/policySetDefinitions/Set"
	given := map[string]*policyroles.Policy{strings.ToLower(set): {
		Declarations: parse(t, `{"group": {"defaultValue": "logs"}, "source": {"metadata": {"assignPermissions": true}}}`),
		References: []policyjson.Reference{
			reference("send", `{"target": {"value": "[concat('`+strings.TrimSuffix(logs, "logs")+`', parameters('GROUP'))]"}}`),
			reference("send", `{"target": {"value": "[resourceGroup().id]"}}`),
			reference("read", `{"from": {"value": "[Parameters( 'source' )]"}}`),
			reference("gone", ""),
		},
	}}
	send := func(target string) policyroles.Assignment {
		return policyroles.Assignment{Policy: policyroles.Reference{ID: definitions + "send"}, Scope: group, ParameterValues: parse(t, `{"Target": {"value": `+target+`}}`)}
	}
	assignments := map[string]policyroles.Assignment{
		"empty":       send(`""`),
		"list":        send(`["` + logs + `", "` + strings.ToUpper(logs) + `/", "{{late:workspace}}"]`),
		"no-id":       send(`"my-workspace"`),
		"placeholder": send(`"/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/x"`),
		"set":         {Policy: policyroles.Reference{ID: set, Version: "1.*.*"}, Scope: group, ParameterValues: parse(t, `{"source": {"value": "`+logs+`"}}`)},
	}

	var mutex sync.Mutex
	var reads []string
	catalog, err := policyroles.Load(t.Context(), assignments, given, readFunc(func(_ context.Context, ref policyroles.Reference) (*policyroles.Policy, error) {
		mutex.Lock()
		defer mutex.Unlock()
		reads = append(reads, strings.TrimPrefix(ref.ID, definitions))
		if azure[ref.ID] == nil {
			return nil, policyroles.ErrNotFound
		}
		return azure[ref.ID], nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(reads)
	got := []string{"read " + strings.Join(reads, " ")}
	needed, unevaluated := catalog.Needs(assignments)
	short := strings.NewReplacer(contributor, "contributor", reader, "reader", strings.ToLower(group), "/group", strings.ToLower(logs), "/logs")
	for _, roleAssignment := range needed {
		got = append(got, short.Replace(roleAssignment.Key()))
	}
	for _, u := range unevaluated {
		got = append(got, u.Assignment+": "+u.Reason)
	}
	want := []string{
		"read gone read send",
		"empty/contributor/group",
		"list/contributor/group", "list/contributor/logs", "list/contributor/{{late:workspace}}",
		"no-id/contributor/group",
		"placeholder/contributor/group",
		"set/reader/group", "set/reader/logs", "set/contributor/group", "set/contributor/logs",
		`no-id: The parameter "target" does not hold a resource ID, so no role is assigned on it.`,
		`placeholder: The parameter "target" holds a placeholder, so no role is assigned on it.`,
		"set: " + definitions + "gone is neither among the given definitions nor in Azure.",
		`set: The scope in the parameter "target" is unknown: resourceGroup() cannot be evaluated offline.`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFailedReadIsAnErrorAndNotAWarning(t *testing.T) {
	t.Parallel()
	refused := errors.New("refused")
	_, err := policyroles.Load(t.Context(), map[string]policyroles.Assignment{"a": {Policy: policyroles.Reference{ID: definitions + "x"}}}, nil,
		readFunc(func(context.Context, policyroles.Reference) (*policyroles.Policy, error) { return nil, refused }))
	if !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
}

func TestASetsMarkedParameterInsideAnExpression(t *testing.T) {
	t.Parallel()
	const zone = "/providers/Microsoft.Network/privateDnsZones/blob"
	const inConcat = `"[concat(parameters('Marked'), '` + zone + `')]"`
	for name, c := range map[string]struct{ passed, marked, scope, reason string }{
		"concat":           {passed: inConcat, marked: logs, scope: logs + zone},
		"format":           {passed: `"[format('{0}` + zone + `', toLower(parameters('marked')))]"`, marked: logs, scope: strings.ToLower(logs) + zone},
		"a name":           {passed: `"[concat('` + strings.TrimSuffix(logs, "logs") + `', parameters('marked'))]"`, marked: "logs", scope: logs},
		"in a list":        {passed: `["[parameters('marked')]"]`, marked: logs, scope: logs},
		"a late value":     {passed: inConcat, marked: "{{late:dns}}", scope: "{{late:dns}}" + zone},
		"left out":         {passed: inConcat, marked: ""},
		"branch not taken": {passed: `"[if(empty(parameters('other')), parameters('marked'), parameters('other'))]"`, marked: logs},
		"not marked":       {passed: `"[concat(parameters('other'), '` + zone + `')]"`, marked: logs},
		"a placeholder":    {passed: inConcat, marked: "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/x", reason: `"target" holds a placeholder`},
		"no ID":            {passed: `"[concat('Logs go to ', parameters('marked'))]"`, marked: logs, reason: `"target" does not hold a resource ID`},
		"needs a resource": {passed: `"[concat(resourceGroup().id, parameters('marked'))]"`, marked: zone, reason: `"target" is unknown: resourceGroup()`},
		"a wider scope":    {passed: `"[concat('/subscriptions/', split(parameters('marked'), '/')[2])]"`, marked: logs, reason: `"target" a scope that does not hold the whole`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const set = group + "/providers/Microsoft.Authorization/policySetDefinitions/Set"
			given := map[string]*policyroles.Policy{
				definitions + "d": {Declarations: parse(t, `{"target": {}}`), Rule: parse(t, `{"then": {"details": {"roleDefinitionIds": ["`+reader+`"]}}}`)},
				set: {
					Declarations: parse(t, `{"marked": {"metadata": {"assignPermissions": true}}, "other": {"defaultValue": "`+logs+`-other"}}`),
					References:   []policyjson.Reference{{DefinitionID: definitions + "d", ParameterValues: parse(t, `{"target": {"value": `+c.passed+`}}`)}},
				},
			}
			assignments := map[string]policyroles.Assignment{
				"a": {Policy: policyroles.Reference{ID: set}, Scope: group, ParameterValues: parse(t, `{"marked": {"value": "`+c.marked+`"}}`)},
			}
			catalog, err := policyroles.Load(t.Context(), assignments, given, readFunc(nil))
			if err != nil {
				t.Fatal(err)
			}
			needed, unevaluated := catalog.Needs(assignments)
			var scopes, reasons string
			for _, roleAssignment := range needed {
				scopes += roleAssignment.Scope
			}
			for _, u := range unevaluated {
				reasons += u.Reason
			}
			if !strings.EqualFold(scopes, group+c.scope) || !strings.Contains(reasons, c.reason) || c.reason == "" && reasons != "" {
				t.Errorf("got %v and %v, want the group, %q and %q", needed, unevaluated, c.scope, c.reason)
			}
		})
	}
}
