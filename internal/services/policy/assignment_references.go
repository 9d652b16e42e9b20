package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// newSet is the ledger's entry for a set whose ID the plan does not know. They all share one key.
type newSet struct {
	// referenceIDs is empty unless all are known.
	referenceIDs []string
}

func (c change) enterNewSet() {
	if c.Creating() {
		lifecycle.LedgerOf[newSet](c.Client).Enter(newSet{knownReferenceIDs(c.body)}, "")
	}
}

// unknownReferenceIDs finds the messages and overrides that point at no reference.
func (c change) unknownReferenceIDs(ctx context.Context, version string) []string {
	ids, lacks, known := c.assignedReferenceIDs(ctx, version)
	var problems []string
	check := func(what, id string) {
		if known && id != "" && !containsFold(ids, id) {
			problems = append(problems, fmt.Sprintf("%s is for the reference ID %q, which %s.%s", what, id, lacks, suggest.Hint(id, ids)))
		}
	}
	for _, message := range c.body.Properties.Messages {
		check("A non-compliance message", message.ReferenceID)
	}
	for _, override := range c.body.Properties.Overrides {
		for _, selector := range override.Selectors {
			for _, id := range slices.Concat(selector.In, selector.NotIn) {
				if strings.EqualFold(selector.Kind, byReferenceID) {
					check("An override", id)
				}
			}
		}
	}
	return problems
}

// assignedReferenceIDs gives those of the set that the assignment applies, and words for an ID that is not among them.
// A new set's ID is unknown until apply, so then they are those of every new set that has been planned before it.
func (c change) assignedReferenceIDs(ctx context.Context, version string) (ids []string, lacks string, known bool) {
	if !attribute.Known(c.Planned, "policy_definition_id") {
		sets := lifecycle.LedgerOf[newSet](c.Client).Entries("")
		for _, set := range sets {
			if len(set.referenceIDs) == 0 {
				return nil, "", false
			}
			ids = append(ids, set.referenceIDs...)
		}
		return ids, "its set lacks, if that is one that this plan creates", len(sets) > 0
	}
	definitionID := c.body.Properties.DefinitionID
	lacks = definitionID + " lacks"
	if target, _ := c.referenced(ctx, definitionID, version); target != nil {
		return target.ReferenceIDs(), lacks, true
	}
	// A planned set can have known reference IDs beside values that are not.
	id, _ := policies.ParseID(definitionID, policies.Set)
	planned, _ := asPlanned[policies.Object](c.Client, id)
	ids = knownReferenceIDs(planned)
	return ids, lacks, len(ids) > 0
}
