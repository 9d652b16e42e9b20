package soak

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Exemptions and remediation tasks point at the foreign policy assignment, which is always there and above every scope.

// theirReference is the one reference ID of the set that it assigns.
const theirReference = "audit"

type exemption struct{ name, group, category string }

func (x exemption) id() string { return authorizationID(x.group, "policyExemptions", x.name) }

type task struct{ name, trigger string }

var (
	categories       = []string{"Waiver", "Mitigated"}
	taskScope        = armsim.SubscriptionID(subscriptions[0]) + "/resourceGroups/files"
	foreignExemption = exemption{theirs, top, "Waiver"}
)

func (t task) id() string {
	return taskScope + "/providers/Microsoft.PolicyInsights/remediations/" + t.name
}

// atLevel gives the kind and the scope argument of a resource for which azurerm has a type at each level.
func (e *estate) atLevel(level, kind string) (_, scopeArgument string) {
	if e.aliased {
		return level + "_" + kind, level + "_id"
	}
	return kind, "scope"
}

func (e *estate) writeExemptionsAndTasks(text *strings.Builder) {
	pointer := fmt.Sprintf("\npolicy_assignment_id = %q", foreignPolicyAssignment.id())
	_, scope := e.atLevel("management_group", "")
	e.exemptions.write(text, scope+" = %s\nname = %s\nexemption_category = %s"+pointer, func(x *exemption) []string {
		return append([]string{e.scopeExpression(x.group)}, quoted(x.name, x.category)...)
	})
	_, scope = e.atLevel("resource_group", "")
	e.tasks.write(text, scope+" = %s\nname = %s\ntriggers = { run = %s }\nwait = true\npolicy_definition_reference_id = "+strconv.Quote(theirReference)+pointer,
		func(t *task) []string { return quoted(taskScope, t.name, t.trigger) })
}

func (s *sequence) addExemption() {
	s.exemptions.add(s, exemption{s.freshName("x"), s.anyGroup(), pick(s, categories)})
}

func (s *sequence) editExemption() {
	switch x := pick(s, s.exemptions.items); {
	case x == nil:
	case s.oneIn(3):
		s.exemptions.remove(x)
	default:
		x.category = pick(s, categories)
	}
}

func (s *sequence) addTask() { s.tasks.add(s, task{s.freshName("t"), "first"}) }

func (s *sequence) editTask() {
	switch t := pick(s, s.tasks.items); {
	case t == nil:
	case s.oneIn(3):
		s.tasks.remove(t)
	default:
		t.trigger = s.freshName("edit ")
	}
}

func (s *sequence) purgeTasks() {
	s.tenant.Settle()
	s.tenant.AgeRemediations(61 * 24 * time.Hour)
}

// isPurged reports a task that is in state but cannot be imported.
func (s *sequence) isPurged(address string) bool {
	return s.tasks.byAddress()[address] != nil && s.snapshot().held[address] == ""
}

func (s *sequence) checkExemptions() {
	for _, x := range s.exemptions.items {
		var stored struct {
			Properties struct{ ExemptionCategory string }
		}
		if body, _ := s.tenant.Policy(x.id()); json.Unmarshal(body, &stored) != nil {
			s.t.Errorf("%s is missing", x.id())
		}
		expect(s, "exemption "+x.name, stored.Properties.ExemptionCategory, x.category)
	}
}

// runs counts those of each configured task so far.
func (s *sequence) runs() map[task]int {
	runs := map[task]int{}
	for _, t := range s.tasks.items {
		runs[*t] = s.tenant.RemediationRuns(t.id())
	}
	return runs
}

// checkTasksRanAsPlanned allows a task one run, and only if the plan creates it or warns that it runs again.
func (s *sequence) checkTasksRanAsPlanned(done outcome) {
	after := s.runs()
	for address, t := range s.tasks.byAddress() {
		planned := 0
		if action := done.plan.Changes[address]; action == "create" || action == "replace" || slices.ContainsFunc(done.plan.Warnings, func(d acctest.Diagnostic) bool {
			return d.Address == address && strings.HasPrefix(d.Summary, "This plan runs")
		}) {
			planned = 1
		}
		if ran := after[*t] - done.before.runs[*t]; ran > planned || ran < planned && done.succeeded() && !done.troubled {
			s.t.Errorf("task %s ran %d times, and the plan said %d", t.name, ran, planned)
		}
	}
}
