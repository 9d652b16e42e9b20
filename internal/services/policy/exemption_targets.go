package policy

import (
	"context"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// This file holds the warnings of an assignment or a set whose change affects exemptions.

// exemptionsLeftBehind lists the chosen exemptions under the object's scope, but for those that the plan is seen to delete or correct.
func (c change) exemptionsLeftBehind(ctx context.Context, chosen func(policies.Exemption) bool) (ids []string, incomplete error) {
	found, incomplete := policies.ExemptionsFor(c.Client).Under(ctx, c.Before().ResourceID().Scope())
	for _, e := range slices.DeleteFunc(found, func(e policies.Exemption) bool { return !chosen(e) }) {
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
	c.CheckAfterOthers(ctx, func(ctx context.Context) bool {
		ids, incomplete := c.exemptionsLeftBehind(ctx, func(e policies.Exemption) bool { return e.IsFrom(attribute.StringOf(c.Prior, "id")) })
		description, found = describeExemptions("These exemptions point at it. Azure leaves them behind, so any that this plan does not replace too may stop applying:", ids, incomplete), len(ids) > 0
		return found
	})
	return description, found
}

// checkExemptionsOfOldID is for an assignment that only a new name or scope replaces, which by itself needs no warning.
func (c change) checkExemptionsOfOldID(ctx context.Context) {
	if !c.newID || c.Changes("policy_definition_id") {
		return
	}
	if exemptions, found := c.exemptionsOfAssignment(ctx); found {
		c.Warn("Replacing "+c.subject(), report.Paragraphs("With a new name or scope it is another assignment.", exemptions))
	}
}

// checkExemptedReferences warns of the exemptions that name a reference that leaves a set.
func (c change) checkExemptedReferences(ctx context.Context) {
	kept, set := knownReferenceIDs(c.body), c.Before()
	leaving := slices.DeleteFunc(set.ReferenceIDs(), func(id string) bool { return containsFold(kept, id) })
	if len(kept) == 0 || len(leaving) == 0 || c.newID {
		return
	}
	c.CheckAfterOthers(ctx, func(ctx context.Context) bool {
		ids, incomplete := c.exemptionsLeftBehind(ctx, func(e policies.Exemption) bool {
			return slices.ContainsFunc(e.Properties.ReferenceIDs, func(id string) bool { return containsFold(leaving, id) }) &&
				targetSoFar(ctx, c.Client, e.Properties.AssignmentID, false).definition.Equal(set.ResourceID())
		})
		if len(ids) > 0 {
			c.Warn("Exemptions point at a reference that leaves "+c.subject(), describeExemptions(fmt.Sprintf("It loses the reference IDs %q. Unless this plan changes these exemptions too, "+
				"each keeps an ID that exempts nothing, and Azure may refuse its next update:", leaving), ids, incomplete))
		}
		return len(ids) > 0
	})
}
