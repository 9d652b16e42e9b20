package policy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// planExemption also checks an exemption that is unchanged, since one that has stopped applying shows no drift.
func planExemption(ctx context.Context, c *lifecycle.Change[policies.Exemption]) {
	if c.Destroying() || c.Applying {
		return
	}
	object := c.After()
	p, subject := object.Properties, c.Subject()
	if !p.ExpiresOn.IsZero() && p.ExpiresOn.Before(time.Now()) {
		c.Warn("The expiry of "+subject+" has passed", fmt.Sprintf("It expired at %s, and exempts nothing. Move expires_on, or remove the exemption.", formatExpiry(p.ExpiresOn)))
	}
	if ids := c.Config.GetAttr(referenceIDsArgument); c.Changes() && ids.IsKnown() && !ids.IsNull() && ids.LengthInt() == 0 {
		c.Warn("An empty list of reference IDs makes "+subject+" cover the whole assignment",
			"Azure takes no reference ID to mean every one. If that is meant, leave "+referenceIDsArgument+" out or make it null. To exempt from nothing, remove the exemption.")
	}
	if c.Changes() || c.Refreshed {
		c.Check(ctx, func(ctx context.Context) { checkExemptionTarget(ctx, c, subject, p) })
	}
}

func checkExemptionTarget(ctx context.Context, c *lifecycle.Change[policies.Exemption], subject string, p policies.ExemptionProperties) {
	problems := func(t target) []string {
		if len(p.ReferenceIDs) > 0 && t.applies(policies.Definition) {
			return []string{"Its assignment is of a single policy definition, which has no references."}
		}
		return t.lacking(p.ReferenceIDs...)
	}
	found := findTarget(ctx, c.Client, p.AssignmentID, len(p.ReferenceIDs) > 0, func(t target) bool { return !t.missing && problems(t) == nil })
	if found.missing {
		c.Warn("The assignment of "+subject+" does not exist", fmt.Sprintf("There is no %s. Unless another provider creates it in this apply, the exemption exempts nothing, "+
			"and Azure refuses to write it. Point it at another assignment, or remove it.", p.AssignmentID))
	} else if problems := problems(found); problems != nil {
		c.Warn("A reference ID of "+subject+" matches nothing", report.Paragraphs(report.Bullets(problems...),
			"Such an ID exempts nothing, and Azure refuses to write an exemption that has one."))
	}
}

// exemptionsLeftBehind lists the chosen exemptions under the object's scope, but for those that the plan is seen to delete or correct.
func (c change) exemptionsLeftBehind(ctx context.Context, chosen func(policies.Exemption) bool) (ids []string, incomplete error) {
	found, incomplete := policies.ExemptionsFor(c.Client).Under(ctx, c.Before().ResourceID().Scope())
	if found = slices.DeleteFunc(found, func(e policies.Exemption) bool { return !chosen(e) }); len(found) > 0 {
		c.Client.AwaitRestOfPlan(ctx)
	}
	for _, e := range found {
		planned, kept := asPlanned[policies.Exemption](c.Client, e.ID)
		if kept && chosen(planned) || len(lifecycle.Planned[policies.Exemption](c.Client, e.ID.Key())) == 0 {
			ids = append(ids, e.ID.String())
		}
	}
	return ids, incomplete
}

func describeExemptions(lead string, ids []string, incomplete error) string {
	const listed = 20
	if len(ids) > listed {
		ids = append(ids[:listed:listed], fmt.Sprintf("And %d more.", len(ids)-listed))
	}
	var found, gap string
	if len(ids) > 0 {
		found = lead + "\n" + report.Bullets(ids...)
	}
	if incomplete != nil {
		gap = "Not every scope could be searched for exemptions that point at it: " + incomplete.Error()
	}
	return report.Paragraphs(found, gap)
}

// exemptionsOfAssignment describes those of an assignment that is being replaced. found is false if it names none.
func (c change) exemptionsOfAssignment(ctx context.Context) (description string, found bool) {
	c.Check(ctx, func(ctx context.Context) {
		ids, incomplete := c.exemptionsLeftBehind(ctx, func(e policies.Exemption) bool { return e.IsFrom(attribute.StringOf(c.Prior, "id")) })
		description, found = describeExemptions("These exemptions point at it. Azure leaves them behind, so any that this plan does not replace too may stop applying:", ids, incomplete), len(ids) > 0
	})
	return description, found
}

// checkExemptedReferences warns of the exemptions that name a reference that leaves a set.
func (c change) checkExemptedReferences(ctx context.Context) {
	kept, set := knownReferenceIDs(c.body), c.Before()
	leaving := slices.DeleteFunc(set.ReferenceIDs(), func(id string) bool { return containsFold(kept, id) })
	if len(kept) == 0 || len(leaving) == 0 || c.newID {
		return
	}
	c.Check(ctx, func(ctx context.Context) {
		ids, incomplete := c.exemptionsLeftBehind(ctx, func(e policies.Exemption) bool {
			return slices.ContainsFunc(e.Properties.ReferenceIDs, func(id string) bool { return containsFold(leaving, id) }) &&
				targetSoFar(ctx, c.Client, e.Properties.AssignmentID, false).definition.Equal(set.ResourceID())
		})
		if len(ids) > 0 {
			c.Warn("Exemptions point at a reference that leaves "+c.subject(), describeExemptions(fmt.Sprintf("It loses the reference IDs %q. Unless this plan changes these exemptions too, "+
				"each keeps an ID that exempts nothing, and Azure may refuse its next update:", leaving), ids, incomplete))
		}
	})
}
