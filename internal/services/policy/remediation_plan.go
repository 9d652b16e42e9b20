package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/remediations"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// taskInState is a ledger entry that a refresh leaves. Terraform plans a tainted resource as if it were new, so
// nothing else tells its plan that the task has run before.
type taskInState struct{}

// plan decides whether the task runs. It leaves the status unknown if so, which is all that the apply goes by.
func (r remediation) plan(ctx context.Context, c *lifecycle.Change[remediations.Task]) {
	if c.Destroying() {
		return
	}
	arguments := append(slices.Sorted(maps.Keys(runFields())), "name", r.scope.name)
	changed := slices.DeleteFunc(arguments, func(name string) bool { return !c.Changes(name) })
	if len(changed) == 0 {
		return
	}
	c.SetUnknown(slices.Collect(maps.Keys(statusFields()))...)
	if !c.Creating() && !attribute.Known(c.Planned, "triggers") {
		c.SetUnknown("triggers") // If the map turns out the same it stays as in state, whose null and empty entries may differ.
	}

	task := c.After()
	if scope, _ := r.scope.parse(attribute.StringOf(c.Planned, r.scope.name)); scope.Kind() == resourceid.KindManagementGroup && task.DiscoveryMode == remediations.Rescan {
		c.Fail(discoveryModeArgument, "Azure would refuse "+c.Subject(),
			"Azure cannot scan a management group. Use ExistingNonCompliant, or give each subscription a task of its own.")
	}
	if !c.Applying {
		warnOfRerun(c, task, changed)
	}
	c.CheckAfterOthers(ctx, func(ctx context.Context) bool { return checkRemediationTarget(ctx, c, task) })
}

func warnOfRerun(c *lifecycle.Change[remediations.Task], task remediations.Task, changed []string) {
	var why string
	switch {
	case c.Creating() && len(lifecycle.LedgerOf[taskInState](c.Client).Entries(task.ID.Key())) == 0:
		return
	case c.Creating():
		why = "State already has it, as tainted or at another address. To keep that run instead, use terraform untaint or a moved block."
	case !c.Replacing() && !slices.ContainsFunc(changed, func(name string) bool { return attribute.Known(c.Planned, name) }):
		why = fmt.Sprintf("It runs if its %s, not known until apply, turns out to differ.", strings.Join(changed, " or "))
	default:
		why = fmt.Sprintf("The change to its %s starts a new run.", strings.Join(changed, " and "))
	}
	c.Warn("This plan runs "+c.Subject()+" again", why+" A run that is still active is cancelled first.")
}

func checkRemediationTarget(ctx context.Context, c *lifecycle.Change[remediations.Task], task remediations.Task) (reported bool) {
	found := targetSoFar(ctx, c.Client, task.AssignmentID, true)
	switch lacking := found.lacking(task.ReferenceID); {
	case found.applies(policies.Set) && task.ReferenceID == "" && attribute.Known(c.Planned, referenceIDArgument):
		c.Fail(referenceIDArgument, "Azure would refuse "+c.Subject(), report.Paragraphs(
			fmt.Sprintf("Its assignment is of the set %s, and a task remediates one reference of a set. Set %s, with a task for each.", found.definition, referenceIDArgument),
			describeReferenceIDs(found.referenceIDs)))
	case found.missing:
		c.Warn("The assignment of "+c.Subject()+" does not exist", fmt.Sprintf("There is no %s. Unless another provider creates it in this apply, the task cannot remediate anything.", task.AssignmentID))
	case lacking != nil:
		c.Warn("The reference ID of "+c.Subject()+" matches nothing", lacking[0]+" The task cannot remediate anything.")
	default:
		return false
	}
	return true
}
