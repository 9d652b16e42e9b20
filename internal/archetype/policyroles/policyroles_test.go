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

func parse(t *testing.T, text string) policyjson.Value {
	t.Helper()
	value, err := policyjson.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return value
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
	member := func(name, arguments string) policyjson.Reference {
		return policyjson.Reference{DefinitionID: definitions + name, ParameterValues: parse(t, arguments)}
	}
	const set = group + "/providers/Microsoft.Authorization/policySetDefinitions/Set"
	given := map[string]*policyroles.Policy{strings.ToLower(set): {
		Declarations: parse(t, `{"group": {"defaultValue": "logs"}, "source": {"metadata": {"assignPermissions": true}}}`),
		Members: []policyjson.Reference{
			member("send", `{"target": {"value": "[concat('`+strings.TrimSuffix(logs, "logs")+`', parameters('GROUP'))]"}}`),
			member("send", `{"target": {"value": "[resourceGroup().id]"}}`),
			member("read", `{"from": {"value": "[Parameters( 'source' )]"}}`),
			member("gone", ""),
		},
	}}
	send := func(target string) policyroles.Assignment {
		return policyroles.Assignment{Policy: policyroles.Reference{ID: definitions + "send"}, Scope: group, Arguments: parse(t, `{"Target": {"value": `+target+`}}`)}
	}
	assignments := map[string]policyroles.Assignment{
		"empty":       send(`""`),
		"list":        send(`["` + logs + `", "` + strings.ToUpper(logs) + `/", "{{late:workspace}}"]`),
		"no-id":       send(`"my-workspace"`),
		"placeholder": send(`"/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/x"`),
		"set":         {Policy: policyroles.Reference{ID: set, Version: "1.*.*"}, Scope: group, Arguments: parse(t, `{"source": {"value": "`+logs+`"}}`)},
	}

	var mutex sync.Mutex
	var reads []string
	catalog, err := policyroles.Load(t.Context(), assignments, given, func(_ context.Context, ref policyroles.Reference) (*policyroles.Policy, error) {
		mutex.Lock()
		defer mutex.Unlock()
		reads = append(reads, strings.TrimPrefix(ref.ID, definitions))
		if azure[ref.ID] == nil {
			return nil, policyroles.ErrNotFound
		}
		return azure[ref.ID], nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(reads)
	got := []string{"read " + strings.Join(reads, " ")}
	grants, gaps := catalog.Needs(assignments)
	short := strings.NewReplacer(contributor, "contributor", reader, "reader", strings.ToLower(group), "/group", strings.ToLower(logs), "/logs")
	for _, grant := range grants {
		got = append(got, short.Replace(grant.Key()))
	}
	for _, gap := range gaps {
		got = append(got, gap.Assignment+": "+gap.Reason)
	}
	want := []string{
		"read gone read send",
		"empty/contributor/group",
		"list/contributor/group", "list/contributor/logs", "list/contributor/{{late:workspace}}",
		"no-id/contributor/group",
		"placeholder/contributor/group",
		"set/reader/group", "set/reader/logs", "set/contributor/group", "set/contributor/logs",
		`no-id: The parameter "target" does not hold a resource ID, so no role is granted on it.`,
		`placeholder: The parameter "target" holds a placeholder, so no role is granted on it.`,
		"set: " + definitions + "gone is neither among the given definitions nor in Azure.",
		`set: The scope in the parameter "target" is unknown: resourceGroup() cannot be evaluated offline.`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFailedReadIsAnErrorAndNotAGap(t *testing.T) {
	t.Parallel()
	refused := errors.New("refused")
	_, err := policyroles.Load(t.Context(), map[string]policyroles.Assignment{"a": {Policy: policyroles.Reference{ID: definitions + "x"}}}, nil,
		func(context.Context, policyroles.Reference) (*policyroles.Policy, error) { return nil, refused })
	if !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
}
