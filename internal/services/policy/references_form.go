package policy

import (
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// explainNewForm names the references that really change, in the one plan that takes them to or from the keyed form.
// State cannot switch sooner: a refresh does not see the configuration, and Terraform stores nothing of an empty plan.
func (c change) explainNewForm() {
	if c.Creating() || c.Replacing() || c.Applying || isKeyed(c.Prior) == isKeyed(c.Planned) || !attribute.Known(c.Config, referenceJSON, referenceBlocks) {
		return
	}
	prior := heldReferences(c.Prior)
	before := map[string]policyjson.Reference{}
	for _, reference := range prior {
		before[reference.ReferenceID] = reference
	}
	var edits, removals []string
	for _, reference := range policyjson.MatchReferences(prior, c.body.Properties.References) {
		old, existed := before[reference.ReferenceID]
		delete(before, reference.ReferenceID)
		reference.Unknown.Version = false // Keyed state lacks a version that Azure chose, and that stays.
		if !existed {
			edits = append(edits, "adds "+reference.ReferenceID)
		} else if !old.Equal(reference) {
			edits = append(edits, "changes "+reference.ReferenceID)
		}
	}
	for id := range before {
		removals = append(removals, "removes "+id)
	}
	slices.Sort(removals)
	c.Warn("The plan of "+c.subject()+" shows every reference as changed",
		"They take their new form in state, which happens once. Of the references in Azure, it only:\n"+report.SomeBullets(slices.Concat(removals, edits)...))
}
