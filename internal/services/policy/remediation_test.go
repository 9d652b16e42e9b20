package policy_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const (
	remediations = "/providers/Microsoft.PolicyInsights/remediations/"
	fixAddress   = "azscope_policy_remediation.fix"
	fixID        = subscription + remediations + "fix"
)

func remediationOf(name, scope, assignment string, more ...string) string {
	return attached("azscope_policy_remediation", name, scope, assignment, more...)
}

func (f fixture) expectRuns(id string, want int) {
	f.t.Helper()
	if got := f.tenant.RemediationRuns(id); got != want {
		f.t.Errorf("%s has run %d times, want %d", id, got, want)
	}
}

// finds gives the tasks of ofTLS, whose identity may deploy, one resource for each failure, which may be empty.
func (f fixture) finds(failures ...string) {
	f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: platform, RoleID: armsim.ContributorRole, PrincipalID: f.stored(ofTLS).Get("identity", "principalId").Text()})
	var resources []armsim.NonCompliantResource
	for i, failure := range failures {
		resources = append(resources, armsim.NonCompliantResource{ID: fmt.Sprint(appsGroup, i), Location: "westeurope", AssignmentID: ofTLS, Failure: failure})
	}
	f.tenant.SetNonCompliant(resources...)
}

func TestATaskRunsAgainOnlyWhenThePlanSaysSo(t *testing.T) {
	f := startAssigned(t, armsim.Hostile())
	f.finds("", "")
	f.Write(remediationOf("fix", subscription, ofTLS, `location_filters = ["West Europe", "northeurope"]`, "failure_percentage = 0.1", `triggers = { name = "a", "b.c" = null }`))
	f.Apply().ExpectNoWarning()

	f.edit(`["West Europe", "northeurope"]`, `["NorthEurope", "westeurope"]`, `name = "fix"`, `name = "FIX"`, ofTLS, strings.ToUpper(ofTLS)+"/",
		subscription, armsim.DefaultSubscription, "0.1", "0.10\n resource_count = 500\n resource_discovery_mode = \"existingNonCompliant\"\n wait = false\n timeouts { update = \"2m\" }")
	f.Plan().ExpectEmpty().ExpectNoWarning()
	f.edit("wait = false", "wait = true")
	f.Apply().ExpectChanges(all("update", fixAddress)).ExpectNoWarning()
	f.expectRuns(fixID, 1)

	f.finds("", "", "")
	f.edit(`name = "a"`, `name = "A"`)
	f.Apply().ExpectChanges(all("update", fixAddress)).ExpectWarning("This plan runs", "again", "its triggers")
	f.ExpectAttributes(fixAddress, map[string]string{"provisioning_state": "Succeeded", "total_deployments": "3", "successful_deployments": "3", "failed_deployments": "0"})
	f.edit(strings.ToUpper(ofTLS)+`/"`, ofBaseline+"\"\n policy_definition_reference_id = \"TLS\"")
	f.Apply().ExpectChanges(all("update", fixAddress)).ExpectWarning("This plan runs", "its policy_assignment_id and policy_definition_reference_id")
	f.Plan().ExpectEmpty()
	f.expectRuns(fixID, 3)
}

func TestAnUnknownArgumentThatTurnsOutTheSameRunsNothing(t *testing.T) {
	f := startAssigned(t, awkward())
	f.Write(remediationOf("fix", subscription, "terraform_data.late.output", "triggers = { of = terraform_data.late.output, none = null }") +
		remediationOf("blank", subscription, ofTLS, `triggers = { of = trimprefix(terraform_data.late.output, "`+ofTLS+`") }`) +
		fmt.Sprintf("resource \"terraform_data\" \"late\" { input = %q }", ofTLS))
	f.Apply()
	f.Apply("-replace=terraform_data.late").ExpectWarning("This plan runs", "turns out to differ")
	f.expectRuns(fixID, 1)
	f.expectRuns(subscription+remediations+"blank", 1)
}

func TestAnImportedTaskDoesNotRunAgain(t *testing.T) {
	f := startAssigned(t, awkward())
	f.put(fixID, `{"properties":{"policyAssignmentId":%q,"policyDefinitionReferenceId":"TLS"}}`, ofBaseline)
	f.Write(remediationOf("fix", subscription, ofBaseline, `policy_definition_reference_id = "TLS"`, "wait = true") +
		fmt.Sprintf("import {\n to = %s\n id = %q\n}", fixAddress, strings.ToLower(fixID)))
	f.Apply().ExpectNoWarning()
	f.ExpectAttributes(fixAddress, map[string]string{"id": fixID, "provisioning_state": "Succeeded", "wait": "true"})
	f.expectRuns(fixID, 1)
}

func TestAPurgedTaskStaysInStateAndRunsOnlyOnAChange(t *testing.T) {
	f := startAssigned(t, awkward())
	const theirs = appsGroup + remediations + "reused"
	fix := func(trigger string) string {
		return remediationOf("fix", subscription, ofTLS, fmt.Sprintf("triggers = { run = %q }", trigger))
	}
	purge := func() {
		f.tenant.AgeRemediations(61 * 24 * time.Hour)
		f.LeaveLagWindows()
	}
	f.Write(fix("1") + remediationOf("reused", appsGroup, ofTLS))
	f.Apply()
	purge()
	f.Apply().ExpectEmpty().ExpectNoWarning()
	f.ExpectAttributes(fixAddress, map[string]string{"purged": "true", "provisioning_state": "Succeeded"})
	f.expectRuns(fixID, 1)

	f.put(theirs, `{"properties":{"policyAssignmentId":%q}}`, ofTLS)
	f.Write(fix("2"))
	f.Apply().ExpectWarning("This plan runs")
	f.ExpectAttributes(fixAddress, map[string]string{"purged": "false"})
	f.stored(theirs)

	purge()
	f.Write(fix("3"))
	f.Apply("-refresh=false").ExpectWarning("This plan runs")
	f.expectRuns(fixID, 3)
}

func TestAWaitFailsWithTheFirstFailedDeployments(t *testing.T) {
	behaviour := awkward()
	behaviour.PageSize = 2
	f := startAssigned(t, behaviour)
	f.finds("", "", "No quota", "b", "c", "d", "e", "The sixth")
	f.Write(remediationOf("fix", subscription, ofTLS, "wait = true", `triggers = { run = "1" }`))
	failed := f.TryApply().ExpectError("2 succeeded and 6 failed", appsGroup+"2: DeploymentFailed No quota", "terraform untaint")
	if strings.Contains(failed.Output, "The sixth") {
		t.Errorf("it listed every failure:\n%s", failed.Output)
	}
	f.Plan().ExpectChanges(all("replace", fixAddress)).ExpectWarning("This plan runs", "tainted")

	f.Run("untaint", fixAddress).ExpectSuccess()
	f.edit(`run = "1"`, `run = "2"`)
	f.TryApply().ExpectWarning("This plan runs").ExpectError("No quota", "change its triggers")
	f.Apply().ExpectEmpty()
	f.ExpectAttributes(fixAddress, map[string]string{"provisioning_state": "Complete", "failed_deployments": "6"})
	f.expectRuns(fixID, 2)
}

func TestAnInterruptedWaitLeavesTheRunAloneAndAChangeCancelsIt(t *testing.T) {
	behaviour := awkward()
	behaviour.RemediationTime, behaviour.OperationTime = time.Hour, 200*time.Millisecond
	f := startAssigned(t, behaviour)
	f.Write(remediationOf("fix", subscription, ofTLS, "wait = true"))
	terraform := make(chan *os.Process, 1)
	// The reads before it check the name, and read the write back.
	f.tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: fixID, Skip: 2, Times: 1, After: func(armsim.Request) { _ = (<-terraform).Signal(os.Interrupt) }})
	running := f.Start("apply", "-json", "-auto-approve")
	terraform <- running.Process
	running.Wait().ExpectWarning("Stopped waiting", "Accepted")
	f.Plan().ExpectEmpty()

	f.edit("wait = true", "wait = true\n resource_count = 5\n timeouts { update = \"5s\" }")
	f.TryApply().ExpectWarning("This plan runs").ExpectError("timed out", "Accepted", "may go on in Azure")
	f.Plan().ExpectEmpty()
	f.Apply("-destroy")
	f.expectRuns(fixID, 2)
	cancels := slices.DeleteFunc(f.tenant.Requests(), func(r armsim.Request) bool { return !strings.HasSuffix(r.Path, "/cancel") })
	if tasks := f.tenant.RemediationTasks(); len(cancels) != 2 || len(tasks) > 0 {
		t.Errorf("after %v, the tenant has %v", cancels, tasks)
	}
}

func TestALostAnswerStartsOneRun(t *testing.T) {
	f := startAssigned(t, awkward())
	faults := map[string]armsim.Fault{
		"cut-after": {Cut: true, AfterCommit: true}, "error-after": {Status: http.StatusBadGateway, AfterCommit: true}, "error-before": {Status: http.StatusBadGateway},
	}
	for run := 1; run <= 2; run++ {
		var config string
		for name, fault := range faults {
			fault.Method, fault.Path, fault.Times = http.MethodPut, remediations+name, 1
			f.tenant.Inject(fault)
			config += remediationOf(name, subscription, ofTLS, fmt.Sprintf("triggers = { run = %d }", run))
		}
		f.Write(config)
		if result := f.Apply(); run > 1 {
			result.ExpectWarning("This plan runs")
		}
		for name := range faults {
			f.expectRuns(subscription+remediations+name, run)
		}
	}
}

func TestTasksThatCannotRunShowInThePlan(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	f.Write(remediationOf("set", subscription, ofBaseline) + remediationOf("rescan", platform, ofTLS, `resource_discovery_mode = "ReEvaluateCompliance"`) +
		remediationOf("typo", subscription, ofBaseline, `policy_definition_reference_id = "location"`) + remediationOf("orphan", subscription, ofTLS+"2") +
		controls("a") + remediationOf("planned", subscription, ofControls, `policy_definition_reference_id = "a"`))
	f.TryPlan().ExpectError("/set", "one reference of a set", `"locations", "tls"`).ExpectError("/rescan", "cannot scan a management group").
		ExpectWarning("/typo", `Did you mean "locations"?`).ExpectWarning("/orphan", "does not exist").ExpectNoWarning("/planned")

	// The plan cannot tell which assignment an unknown ID will name.
	f.Write(controls("a") + remediationOf("late", subscription, "azscope_policy_assignment.controls.id"))
	f.TryApply().ExpectError("/late", `reference IDs are "a"`)
	if writes := f.tenant.Writes(); len(writes) != 3 {
		t.Errorf("want one write of each object, got %v", writes)
	}

	f.Write(remediationOf("percent", subscription, ofTLS, "failure_percentage = 10") + remediationOf("name", subscription, ofTLS))
	f.edit(`name = "name"`, `name = "a#b"`)
	f.TryPlan().ExpectError("failure_percentage").ExpectError("Invalid name")
}
