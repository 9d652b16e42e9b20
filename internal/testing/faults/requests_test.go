package faults

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestPolicyUsesAnAPIVersionThatTheCloudHas(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		cloud               armsim.Cloud
		variables           map[string]string
		providerBlock, want string
	}{
		"US Government": {cloud: armsim.USGovernment, want: "2023-04-01"},
		"China":         {cloud: armsim.China, want: "2023-04-01"},
		"the variable overrides the cloud's version": {
			cloud: armsim.China, variables: map[string]string{"ARM_POLICY_API_VERSION": "2021-06-01"}, want: "2021-06-01",
		},
		"the argument overrides the variable": {
			variables:     map[string]string{"ARM_POLICY_API_VERSION": "2021-06-01"},
			providerBlock: `provider "azscope" { policy_api_version = "2024-05-01" }`, want: "2024-05-01",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, armsim.Behaviour{Cloud: test.cloud})
			maps.Copy(f.Env, test.variables)
			f.Write(oneOfEach(policyKinds...).String() + test.providerBlock)
			f.Apply()
			f.expectInAzure(f.objects())
			f.Apply("-destroy")
			for _, request := range f.tenant.Requests() {
				if got := request.Query.Get("api-version"); strings.Contains(request.Path, authorization+"/policy") && got != test.want {
					t.Errorf("%s used version %s, want %s", request, got, test.want)
				}
			}
		})
	}
}

func TestARoleWithOnlyDataActionsIsSentWithEmptyActions(t *testing.T) {
	f := start(t, armsim.Behaviour{RoleGuesses: armsim.RoleGuesses{RoleActionsRequired: true}})
	f.Write(`
resource "azscope_role_definition" "this" {
  name  = "Blob reader"
  scope = %q
  permissions { data_actions = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read"] }
}`, armsim.SubscriptionID(armsim.DefaultSubscription))
	f.Apply()
	if writes := f.tenant.Writes(); len(writes) != 1 || !strings.Contains(writes[0].Body, `"actions":[]`) {
		t.Errorf("want one write with empty actions, got %+v", writes)
	}
}

func TestAnUpdateKeepsPropertiesThatHaveNoArgument(t *testing.T) {
	unmodelled := map[*kind]struct{ name, value string }{
		policyDefinition: {"externalEvaluationEnforcementSettings", `{"missingTokenAction":"audit"}`},
		policySet:        {"someLaterSetting", `{"enabled":true}`},
		policyAssignment: {"selfServeExemptionSettings", `{"enabled":true}`},
		roleDefinition:   {"permissions", `[{"actions":["*/read"],"notActions":[],"dataActions":[],"notDataActions":[],"condition":"` + condition + `","conditionVersion":"2.0"}]`},
		lock:             {"owners", `[{"applicationId":"a9900000-0000-4000-8000-000000000001"}]`},
	}
	kinds := append([]*kind{roleDefinition, lock}, policyKinds...)
	f := start(t, armsim.Instant())
	f.build(oneOfEach(kinds...))
	for _, o := range f.objects() {
		properties := f.properties(o.id)
		properties[unmodelled[o.kind].name] = json.RawMessage(unmodelled[o.kind].value)
		body, err := json.Marshal(map[string]map[string]json.RawMessage{"properties": properties})
		f.check(err)
		f.outside(http.MethodPut, o.id, string(body))
	}

	f.Write(estate{kinds: kinds, count: 1, edited: true}.String())
	f.Apply()
	for _, o := range f.objects() {
		want := unmodelled[o.kind]
		if got := string(f.properties(o.id)[want.name]); got != want.value || len(f.requests(http.MethodPut, o.id)) != 1 {
			t.Errorf("after %v, %s has %s %s, want %s", f.requests(http.MethodPut, o.id), o.address, want.name, got, want.value)
		}
	}
}

func (f fixture) properties(id string) map[string]json.RawMessage {
	f.t.Helper()
	var body struct{ Properties map[string]json.RawMessage }
	f.check(json.Unmarshal(f.outside(http.MethodGet, id, ""), &body))
	return body.Properties
}
