package managementgroup

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

var groupList = &lifecycle.List[hierarchy.Group]{
	Description: "Lists the management group at `scope`, and those under it. The root group is left out, since it can be neither created nor deleted.",
	Find:        hierarchy.FindGroups,
	DisplayName: func(group hierarchy.Group) string { return group.DisplayName },
}

var associationList = &lifecycle.List[hierarchy.Association]{
	Description: "Lists an association for each subscription under `scope`. With `recursive = false`, it lists those directly in the group.",
	Find:        hierarchy.FindAssociations,
	DisplayName: func(a hierarchy.Association) string { return fmt.Sprintf("%s in %s", a.Subscription, a.Group) },
}

// generateGroup leaves the subscriptions to their associations, so that each has one owner.
func generateGroup(context.Context, *azure.Client, cty.Value) attribute.Map {
	return attribute.Map{"subscription_ids": cty.NullVal(cty.Set(cty.String))}
}
