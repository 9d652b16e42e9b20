package policies

import (
	"context"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// NamedAt describes the policy objects and exemptions at exactly a management group, read afresh. It leaves out what
// this run has deleted, which a listing may still show.
func (c *Client) NamedAt(ctx context.Context, group resourceid.ManagementGroup) (names []string, err error) {
	add := func(noun string, id resourceid.ID) {
		if id.Scope().Equal(group.ID()) && c.azure.OutcomeOf(id) != azure.Deleted {
			names = append(names, noun+" "+id.Name())
		}
	}
	for _, kind := range []Kind{Assignment, Set, Definition} {
		objects, err := c.fetchList(ctx, kind, group.ID(), atExactScope)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			add(kind.Noun(), object.ResourceID())
		}
	}
	exemptions := ExemptionsFor(c.azure)
	listed, unusableIDs, err := exemptions.list(ctx, group.ID())
	for _, exemption := range listed {
		add(exemptions.Store.Noun, exemption.ID)
	}
	return slices.Concat(names, unusableIDs), err
}
