package policy

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// planExemption also checks an exemption that is unchanged, since one that has stopped applying shows no drift.
func planExemption(ctx context.Context, c *lifecycle.Change[policies.Exemption]) {
	if c.Destroying() {
		return
	}
	p, subject := c.After().Properties, c.Subject()
	// These two run during apply too, where a list that was unknown may turn out empty and so widen the exemption.
	if c.Changes() && attribute.IsSet(c.Config, referenceIDsArgument) && attribute.Known(c.Config, referenceIDsArgument) && len(p.ReferenceIDs) == 0 {
		c.Warn("An empty list of reference IDs makes "+subject+" cover the whole assignment",
			"Azure takes no reference ID to mean every one. If that is meant, leave "+referenceIDsArgument+" out or make it null. To exempt from nothing, remove the exemption.")
	}
	if c.Changes(selectorsArgument) {
		checkSelectors(c)
	}
	if !c.Applying && !p.ExpiresOn.IsZero() && p.ExpiresOn.Before(time.Now()) {
		c.Warn("The expiry of "+subject+" has passed", fmt.Sprintf("It expired at %s, and exempts nothing. Move expires_on, or remove the exemption.", formatInstant(p.ExpiresOn)))
	}
	if c.Changes() || c.Refreshed {
		c.CheckAfterOthers(ctx, func(ctx context.Context) bool { return checkExemptionTarget(ctx, c, p) })
	}
}

func checkSelectors(c *lifecycle.Change[policies.Exemption]) {
	const maxValues = 50
	refuse := func(detail string) { c.Fail(selectorsArgument, "Invalid resource selector in "+c.Subject(), detail) }
	for _, block := range attribute.Blocks(c.Planned, selectorsArgument) {
		var kinds []string
		for _, values := range attribute.Blocks(block, "selectors") {
			selector := selectorOf(values)
			kinds = append(kinds, selector.Kind)
			switch count := max(len(selector.In), len(selector.NotIn)); {
			case count > maxValues:
				refuse(fmt.Sprintf("A selector has %d values, and Azure's limit is %d.", count, maxValues))
			case count == 0 && values.IsWhollyKnown() && !strings.EqualFold(selector.Kind, "resourceWithoutLocation"):
				refuse(fmt.Sprintf("A %s selector has no value in either in or not_in, and Azure might take that to exempt every resource. "+
					"Give it a value. To exempt nothing, remove the exemption.", selector.Kind))
			}
		}
		if containsFold(kinds, "resourceLocation") && containsFold(kinds, "resourceWithoutLocation") {
			refuse("Azure does not let one block select by both resourceLocation and resourceWithoutLocation. Give each its own.")
		}
	}
}

func checkExemptionTarget(ctx context.Context, c *lifecycle.Change[policies.Exemption], p policies.ExemptionProperties) (warned bool) {
	found := targetSoFar(ctx, c.Client, p.AssignmentID, len(p.ReferenceIDs) > 0)
	problems := found.lacking(p.ReferenceIDs...)
	if len(p.ReferenceIDs) > 0 && found.applies(policies.Definition) {
		problems = []string{"Its assignment is of a single policy definition, which has no references."}
	}
	switch {
	case found.missing:
		c.Warn("The assignment of "+c.Subject()+" does not exist", fmt.Sprintf("There is no %s. Unless another provider creates it in this apply, the exemption exempts nothing, "+
			"and Azure refuses to write it. Point it at another assignment, or remove it.", p.AssignmentID))
	case problems != nil:
		c.Warn("A reference ID of "+c.Subject()+" matches nothing", report.Paragraphs(report.Bullets(problems...),
			"Such an ID exempts nothing, and Azure refuses to write an exemption that has one."))
	default:
		return false
	}
	return true
}
