package armsim_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const (
	exemptions    = authorization + "/policyExemptions"
	someExemption = resourceGroup + exemptions + "/e"
	ofSet         = groupA + assignments + "/baseline"
	ofDefinition  = groupA + assignments + "/tls"
)

// assigning adds the assignments ofSet, whose references are locations and tls, and ofDefinition.
func (c client) assigning() client {
	must(c.t, c.PutPolicy(ofSet, assignment(armsim.BaselineSet, "")))
	must(c.t, c.PutPolicy(ofDefinition, assignment(armsim.VersionedPolicy, "")))
	return c
}

func exemption(from, more string) string {
	return withProperties(`"policyAssignmentId":"`+from+`","exemptionCategory":"Waiver"`, more)
}

func exempting(properties string) func(client) string {
	return func(c client) string { return c.assigning().put(someExemption, exemption(ofSet, properties)).outcome() }
}

func TestAnExemptionsPutReplacesEverythingButItsAssignment(t *testing.T) {
	c := start(t, armsim.Instant()).assigning()
	c.get(someExemption).refused(404, "PolicyExemptionNotFound")
	c.put(someExemption, exemption(ofSet, `"policyDefinitionReferenceIds":[],"metadata":{"ticket":1},"expiresOn":"2099-01-01T01:00:10.0000000+01:00"`)).is(201).
		has("properties.expiresOn", "2099-01-01T00:00:10Z").has("properties.metadata", `{"ticket":1}`).has("properties.policyDefinitionReferenceIds", "[]").
		has("systemData.createdBy", armsim.CallerID)
	c.put(someExemption, exemption(strings.ToUpper(ofSet), "")).is(200).has("properties.metadata", absent).has("properties.expiresOn", absent)
	c.put(someExemption, exemption(ofSet+"2", "")).refused(400, "InvalidPolicyAssignmentIdUpdate")

	c.delete(ofSet).is(200)
	c.get(someExemption).is(200)
	c.delete(someExemption).is(200)
	c.delete(someExemption).is(204)
}

func TestRefusedExemptions(t *testing.T) {
	c := start(t, armsim.Behaviour{ExemptionGuesses: armsim.Hostile().ExemptionGuesses}).assigning()
	const invalid, badReference = "InvalidCreatePolicyExemptionRequest", "InvalidPolicyDefinitionReference"
	outside := "/subscriptions/" + armsim.SubscriptionGUID(1) + exemptions + "/e"
	c.put(someExemption, exemption(ofSet+"2", "")).refused(400, invalid, "could not be found")
	c.put(outside, exemption(ofSet, "")).refused(400, invalid, "not at or under")
	c.put(someExemption, exemption(ofSet, `"policyDefinitionReferenceIds":["TLS"]`)).refused(400, badReference)
	c.put(someExemption, exemption(ofDefinition, `"policyDefinitionReferenceIds":["tls"]`)).refused(400, badReference, "only valid for")
	c.put(someExemption, exemption(ofSet, `"expiresOn":"2020-01-01T00:00:00Z"`)).refused(400, invalid, "in the past")
	c.put(someExemption, exemption(ofSet, `"expiresOn":"2099-01-01T00:00:00+01:00"`)).refused(400, invalid, "UTC")
	c.put(someExemption, exemption(ofSet, `"resourceSelectors":[{"selectors":[{"kind":"resourceLocation"},{"kind":"resourceWithoutLocation"}]}]`)).refused(400, invalid, "kinds")
	c.put(someExemption+".1", exemption(ofSet, "")).refused(400, "InvalidPolicyExemptionName")
	c.holding(armsim.OwnerRole, subscription).put(someExemption, exemption(ofSet, "")).refused(403, "LinkedAuthorizationFailed", "exempt/action")
	c.AddLock(armsim.ManagementLock{Scope: subscription, Level: armsim.ReadOnly})
	c.put(someExemption, exemption(ofSet, "")).refused(409, "ScopeLocked")

	c.holding(armsim.ResourcePolicyContributorRole, root).put(outside, exemption(ofSet, `"assignmentScopeValidation":"DoNotValidate"`)).is(201)
	c.get(outside+"?api-version=2020-07-01-preview").has("properties.assignmentScopeValidation", absent).has("id", strings.ToLower(outside))
}

func TestExemptionsAreListedAndGoWithTheirScope(t *testing.T) {
	c := start(t, armsim.Instant()).assigning()
	c.put(groupA+exemptions+"/above", exemption(ofDefinition, "")).is(201)
	c.put(subscription+exemptions+"/expired", exemption(ofSet, `"expiresOn":"2020-01-01T00:00:00Z"`)).is(201)
	c.put(resourceGroup+exemptions+"/below", exemption(ofSet, "")).is(201)
	for filter, want := range map[string]string{
		"": "above,expired,below", "atScope()": "above,expired", "atExactScope()": "expired", "excludeExpired()": "above,below",
		"policyAssignmentId eq '" + ofSet + "'": "expired,below",
	} {
		c.get(subscription+exemptions+"?$filter="+url.QueryEscape(filter)).has("value.*.name", want)
	}
	c.RemoveScope(resourceGroup)
	c.delete(resourceGroup+exemptions+"/below").refused(404, "ResourceGroupNotFound")
	c.get(groupA+exemptions).has("value.*.name", "above,expired")
}
