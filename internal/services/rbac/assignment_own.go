package rbac

import (
	"context"
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// checkOwnAccess warns that the plan deletes an assignment of the signed-in identity.
func (p *assignmentPlan) checkOwnAccess(ctx context.Context) {
	reliance := p.Store.RelianceOn(ctx, p.old)
	if reliance == azure.NotOwnAccess {
		return
	}
	if reliance == azure.LastAdminAccess {
		p.Irreplaceable = "It is the only one that lets the signed-in identity assign roles there, so without it the identity cannot give itself access again."
		p.checkUndecidedTaker(adminChange{givenUp: p.old.Name}, p.old.Principal, "")
	}
	p.Warn("This plan gives up the signed-in identity's own role assignment "+p.old.Name, report.Paragraphs(
		fmt.Sprintf("It gives %q at %s. Unless another resource takes it, the apply deletes it last, once nothing else has happened for five seconds. "+
			"A write that Terraform starts after that may be refused.", strings.TrimSpace(p.old.RoleName), p.old.Scope), p.Irreplaceable))
}

// adminChange is a resource that gives up the signed-in identity's last way to assign roles or, if givenUp is empty,
// one that may turn out to need or to take it. The ledger has it by principal, under "" if that is unknown.
type adminChange struct {
	givenUp string
	by      *assignmentPlan
}

// checkUndecidedTaker fails a plan that cannot tell whether such an assignment stays configured. An unknown value may
// take any time to arrive, so no wait could make the apply safe.
func (p *assignmentPlan) checkUndecidedTaker(own adminChange, principals ...string) {
	own.by = p
	for _, other := range lifecycle.LedgerOf[adminChange](p.Client).Enter(own, principals...) {
		if other.by != p && (own.givenUp == "") != (other.givenUp == "") && !p.Applying {
			p.Fail("id", "This plan could lock the signed-in identity out", fmt.Sprintf(
				"It gives up role assignment %s, which is the identity's only way to assign roles at its scope. It also writes a role assignment that is not known "+
					"until apply, and Terraform may start that after the delete. Keep the first for one more apply or, if it only has a new address, write a moved block.",
				own.givenUp+other.givenUp))
			return
		}
	}
}
