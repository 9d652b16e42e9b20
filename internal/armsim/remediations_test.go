package armsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const (
	remediations = "/providers/Microsoft.PolicyInsights/remediations"
	someTask     = subscription + remediations + "/Fix"
)

func remediation(of, more string) string {
	return withProperties(`"policyAssignmentId":"`+of+`"`, more)
}

func (c client) remediating() client {
	return c.assigning().creating(someTask, remediation(ofDefinition, ""))
}

func TestATaskRunsOnEachPutAndIsPurgedAfterSixtyDays(t *testing.T) {
	c := start(t, armsim.Instant()).assigning()
	first := c.put(someTask, remediation(ofSet, `"policyDefinitionReferenceId":"TLS"`)).is(201).has("id", strings.ToLower(someTask)).has("name", "Fix").
		has("properties.provisioningState", "Accepted").has("properties.policyAssignmentId", strings.ToLower(ofSet)).
		has("properties.policyDefinitionReferenceId", "tls").has("properties.resourceDiscoveryMode", "ExistingNonCompliant").has("properties.resourceCount", absent)
	c.get(someTask).has("properties.provisioningState", "Succeeded")
	c.post(someTask+"/cancel", "").refused(400, "InvalidCancelRemediationRequest")
	second := c.put(someTask, remediation(ofDefinition, "")).is(200).has("systemData.createdAt", first.at("systemData.createdAt"))
	differ(t, "createdOn", first.at("properties.createdOn"), second.at("properties.createdOn"))
	equal(t, "runs", c.RemediationRuns(someTask), 2)

	c.Settle()
	c.AgeRemediations(59 * 24 * time.Hour)
	c.get(subscription+remediations).has("value.*.name", "Fix")
	c.AgeRemediations(25 * time.Hour)
	c.get(someTask).refused(404, "RemediationNotFound")
	c.delete(someTask).is(204)
}

func TestAnActiveTaskMustBeCancelledFirst(t *testing.T) {
	c := start(t, armsim.Behaviour{RemediationTime: time.Hour, OperationTime: time.Hour}).assigning()
	c.put(someTask, remediation(ofDefinition, `"resourceDiscoveryMode":"ReEvaluateCompliance"`)).is(201)
	c.get(someTask).has("properties.provisioningState", "Evaluating")
	c.put(someTask, remediation(ofDefinition, "")).refused(400, "InvalidUpdateRemediationRequest")
	c.post(someTask+"/cancel", "").is(200).has("properties.provisioningState", "Cancelling")
	c.delete(someTask).refused(400, "InvalidDeleteRemediationRequest")
	c.Settle()
	c.delete(someTask).is(200).has("properties.provisioningState", "Canceled")
}

func TestRefusedTasks(t *testing.T) {
	c := start(t, armsim.Instant()).assigning()
	const invalid = "InvalidCreateRemediationRequest"
	c.put(groupA+remediations+"/t", remediation(ofDefinition, `"resourceDiscoveryMode":"ReEvaluateCompliance"`)).refused(400, invalid, "subscription scope and below")
	c.put(someTask, remediation(ofSet, "")).refused(400, invalid, "single policy definition reference ID")
	c.put(someTask, remediation(ofSet+"2", "")).refused(400, invalid, "could not be found")
	c.put(someTask, remediation(ofDefinition, `"parallelDeployments":31`)).refused(400, invalid, "out of range")
	c.holding(armsim.ReaderRole, root).put(someTask, remediation(ofDefinition, "")).refused(403, "AuthorizationFailed")
	c.AddLock(armsim.ManagementLock{Scope: subscription, Level: armsim.ReadOnly})
	c.put(someTask, remediation(ofDefinition, "")).refused(409, "ScopeLocked")
	sequence(t, "tasks", c.RemediationTasks())
}

func TestDeploymentsRunAsTheAssignmentsIdentity(t *testing.T) {
	c := start(t, armsim.Behaviour{RemediationGuesses: armsim.Hostile().RemediationGuesses})
	const counters = "properties.deploymentStatus"
	identity := c.put(ofDefinition, withIdentity(assignment(armsim.VersionedPolicy, ""), `{"type":"SystemAssigned"}`)).is(201).at("identity.principalId")
	failsWith(t, c.Seed([]byte(`{"nonCompliant":[{"id":"`+resourceGroup+`"}]}`)), "its assignmentId")
	must(t, c.Seed(fmt.Appendf(nil, `{"nonCompliant":[
		{"id":"%[1]s1","location":"westeurope","assignmentId":%[2]q,"failure":"No quota"},
		{"id":"%[1]s2","location":"northeurope","assignmentId":%[2]q},
		{"id":"/subscriptions/%[3]s","assignmentId":%[2]q}]}`, resourceGroup, ofDefinition, armsim.SubscriptionGUID(1))))
	run := func(more string) answer {
		c.put(someTask, remediation(ofDefinition, more))
		return c.get(someTask)
	}
	run("").has(counters+".failedDeployments", "2").has("properties.resourceCount", "500")
	c.AddRoleAssignment(armsim.RoleAssignment{Scope: groupA, RoleID: armsim.ContributorRole, PrincipalID: identity})
	run("").has("properties.provisioningState", "Complete").has(counters, `{"failedDeployments":1,"successfulDeployments":1,"totalDeployments":2}`)
	c.post(someTask+"/listDeployments", "").has("value.*.status", "Failed,Succeeded").has("value.0.error.message", "No quota")
	run(`"failureThreshold":{"percentage":0.1}`).has("properties.provisioningState", "Failed").has(counters+".successfulDeployments", "0")
	run(`"filters":{"locations":["northeurope"]}`).has("properties.provisioningState", "Succeeded").has(counters+".totalDeployments", "1")

	c.put(someTask, remediation(ofSet, "")).refused(400, "InvalidUpdateRemediationRequest")
	c.delete(ofDefinition).is(200)
	c.get(someTask).refused(404, "ResourceNotFound")
	run("").has(counters+".totalDeployments", "0")
	c.put(resourceGroup+remediations+"/t", remediation(ofDefinition, "")).is(201)
	c.RemoveScope(resourceGroup)
	equal(t, "tasks", len(c.RemediationTasks()), 1)
}
