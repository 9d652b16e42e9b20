package policy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestLookUps(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	for name, displayName := range map[string]string{"retired": "[Deprecated]: Old rule", "twin-1": "Twin", "twin-2": "twin", "tag-preview": "[Preview]: Tag"} {
		f.put(subscription+definitions+name, `{"properties":{"displayName":%q,"policyRule":%s}}`, displayName, plainRule)
	}
	f.put(platform+sets+"s", `{"properties":{"displayName":"Set","metadata":{"category":"Tags"},"policyDefinitionGroups":[{"name":"g"}],"policyDefinitions":[
		{"policyDefinitionId":%q,"policyDefinitionReferenceId":"reference","groupNames":["g"],"parameters":{"tag":{"value":"a"}}}]}}`, platform+definitions+"tag")
	f.Write(`
data "azscope_policy_definition" "by_id" {
  count = 3
  id    = %q
}
data "azscope_policy_definition" "by_name" {
  count = 2
  name  = "e56962a6-4747-49cd-b67b-bf8b01975c4c"
}
data "azscope_policy_definition" "by_display_name" { display_name = "allowed LOCATIONS" }
data "azscope_policy_definition" "inherited" { name = "tag" }
data "azscope_policy_definition" "exact" { display_name = "Tag" }
data "azscope_policy_definition" "retagged" { display_name = "Old rule" }
data "azscope_policy_set_definition" "s" {
  display_name          = "Set"
  management_group_name = "Platform"
}
output "reference" {
  value = [for m in data.azscope_policy_set_definition.s.policy_definition_reference : [m.reference_id, m.policy_group_names[0]]]
}`, allowedLocations)
	f.Apply().ExpectWarning(`"Old rule" has been renamed`, "[Deprecated]: Old rule", "retired").ExpectNoWarning(`"Tag"`)
	for name, id := range map[string]string{
		"by_id[2]": allowedLocations, "by_name[1]": allowedLocations, "by_display_name": allowedLocations,
		"inherited": platform + definitions + "tag", "exact": platform + definitions + "tag", "retagged": subscription + definitions + "retired",
	} {
		f.ExpectAttributes("data.azscope_policy_definition."+name, map[string]string{"id": id})
	}
	f.ExpectAttributes("data.azscope_policy_definition.retagged", map[string]string{"policy_rule": plainRule, "policy_type": "Custom", "name": "retired"})
	f.ExpectAttributes("data.azscope_policy_set_definition.s", map[string]string{"metadata": `{"category":"Tags"}`, "created_by": armsim.OtherCallerID})
	if got := f.Output("reference"); got != `[["reference","g"]]` || !strings.Contains(f.State()["data.azscope_policy_set_definition.s"].Text("policy_definitions"), `"reference"`) {
		t.Errorf("the set's references are %s", got)
	}
	f.expectNoRepeatedRead()

	f.Write(`
data "azscope_policy_definition" "ambiguous" { display_name = "Twin" }
data "azscope_policy_definition" "mistyped" { display_name = "Allowed location" }
data "azscope_policy_set_definition" "missing" { name = "nothing" }`)
	f.TryPlan().ExpectError("2 policy definitions match", "/twin-1", "/twin-2").
		ExpectError(`Did you mean "Allowed locations"`).ExpectError(`Cannot find policy set definition "nothing"`)

	delete(f.Env, "ARM_SUBSCRIPTION_ID")
	f.Write(`data "azscope_policy_definition" "built_in" { display_name = "Allowed locations" }`)
	f.Plan()
}

func TestLookUpsSeeWhatWasOnlyJustWritten(t *testing.T) {
	t.Parallel()
	f := newFixture(t, armsim.Behaviour{ReadLag: 300 * time.Millisecond, FlappingReads: true}, acctest.Options{})
	var config string
	for _, key := range []string{"id", "name", "display_name"} {
		config += strings.ReplaceAll(definitionOf(key, `description = "First"`), `"Definition"`, `"Of `+key+`"`) + fmt.Sprintf(`
data "azscope_policy_definition" %[1]q {
  %[1]s = azscope_policy_definition.%[1]s.%[1]s
}`, key)
	}
	for _, description := range []string{"First", "Second"} {
		f.Write(strings.ReplaceAll(config, "First", description))
		f.Apply("-refresh=false", "-parallelism=1")
		for _, key := range []string{"id", "name", "display_name"} {
			f.ExpectAttributes("data.azscope_policy_definition."+key, map[string]string{"description": description})
		}
	}

	// These two miss an object of somebody else's at first.
	f.Write(`data "azscope_policy_definition" "listed" { display_name = "Tag" }
data "azscope_policy_definition" "read" { id = %q }`, platform+definitions+"tag")
	f.put(platform+definitions+"tag", tagDefinition)
	f.tenant.Inject(armsim.Fault{Path: "/tag", Times: 2, Status: http.StatusNotFound, Code: "PolicyDefinitionNotFound"})
	f.tenant.Inject(armsim.Fault{Match: func(r armsim.Request) bool { return r.Query.Has("$filter") }, Times: 2, Status: http.StatusOK, Body: `{"value":[]}`})
	f.Plan()
}
