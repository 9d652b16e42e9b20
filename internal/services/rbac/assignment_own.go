package rbac

import (
	"cmp"
	"context"
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// checkOwnAccess looks for assignments of the signed-in identity among those that the resource gives up, or may.
func (p *assignmentPlan) checkOwnAccess(ctx context.Context) {
	p.checkLeftovers(ctx, func(leftover roles.Assignment) bool { return leftover.SameAccess(p.After()) })
	if certain := p.Destroying() || len(p.changed) > 0; certain || p.unsure {
		p.checkIfOwn(ctx, p.old, certain)
	}
}

// checkLeftovers reads each, since state has only its ID. One that the resource is going back to is not given up.
func (p *assignmentPlan) checkLeftovers(ctx context.Context, wanted func(roles.Assignment) bool) (retaken []roles.Assignment) {
	for i, leftover := range p.AlsoGivesUp {
		switch current, err := p.Store.Read(ctx, leftover); {
		case err != nil:
		case !p.Destroying() && wanted(current):
			retaken = append(retaken, current)
		default:
			current.RoleName = p.lookups.roleName(ctx, current, "")
			p.AlsoGivesUp[i] = current
			p.checkIfOwn(ctx, current, true)
		}
	}
	return retaken
}

// leavingAssignment is entered in the ledger ahead of the checks, so that of two that go together the later sees the earlier.
type leavingAssignment struct{}

func (p *assignmentPlan) checkIfOwn(ctx context.Context, a roles.Assignment, certain bool) {
	leaving, verb := lifecycle.LedgerOf[leavingAssignment](p.Client), "may remove"
	if certain {
		leaving.Enter(leavingAssignment{}, a.Name)
		verb = "removes"
	}
	reliance, unsure := p.lookups.roles.Reliance(ctx, a, func(other roles.Assignment) bool { return len(leaving.Entries(other.Name)) > 0 })
	if unsure != nil {
		return // The apply asks again.
	}
	if reliance != azure.NotOwnAccess && (p.Destroying() || p.Replacing()) {
		p.WaitsIn(a.Scope)
	}
	var last string
	switch reliance {
	case azure.AdminAccess:
		p.Guard(a, "")
	case azure.LastAdminAccess:
		p.Guard(a, "It is the signed-in identity's only way to assign roles there, so the identity could not give itself access again.")
		if last = "The identity has no other way to assign roles there."; certain {
			caller, _ := p.Client.Caller(ctx) // Reliance has just read it.
			p.checkLateWrite(lastAdminAssignment(a.Name), a.Principal, guidIn(caller.ObjectID), "")
		}
	}
	if last != "" || certain && reliance != azure.NotOwnAccess {
		p.Warn(fmt.Sprintf("This plan %s the signed-in identity's own role assignment %s", verb, a.Name), report.Paragraphs(
			fmt.Sprintf("It gives %q at %s to %s, which is the identity or a directory group that it belongs to. Unless another resource takes it, "+
				"the apply deletes it last, once nothing else has happened for five seconds. A write that Terraform starts after that may be refused.",
				cmp.Or(a.RoleName, a.Role), a.Scope, a.Principal), last))
	}
}

// lastAdminAssignment names the signed-in identity's last way to assign roles, which a resource gives up. It is empty for
// a resource that may turn out to need or to take it. The ledger has it by principal, under "" if that is unknown.
type lastAdminAssignment string

// checkLateWrite fails a plan that has both. Terraform may start the write at any time, as when a value is unknown, so
// no wait could make the apply safe.
func (p *assignmentPlan) checkLateWrite(givenUp lastAdminAssignment, principals ...string) {
	if givenUp, met := lifecycle.Meet(p.Plan, givenUp, principals...); met && !p.Applying {
		p.Fail("id", "This plan could lock the signed-in identity out", fmt.Sprintf(
			"It removes role assignment %s, which is the identity's only way to assign roles at its scope. It also writes one that may be the identity's, "+
				"and Terraform may start that after the delete. Keep the first for one more apply and, for each that only has a new address, write a moved block.",
			givenUp))
	}
}
