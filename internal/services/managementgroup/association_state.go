package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

const (
	// azapiAction is how people move a subscription without azurerm: a PUT to the placement's path.
	azapiAction       = "azapi_resource_action"
	newestAzapiAction = 2
)

// association is the resource's attributes, parsed. Those that are unknown or absent are empty.
type association struct {
	subscription   resourceid.Subscription
	group, managed resourceid.ManagementGroup
	onDestroy      destination
}

func associationIn(object cty.Value) (association, error) {
	subscription, subscriptionErr := attribute.Parsed(object, "subscription_id", resourceid.ParseSubscription)
	group, groupErr := attribute.Parsed(object, "management_group_id", resourceid.ParseManagementGroup)
	managed, managedErr := attribute.Parsed(object, "managed_group_id", resourceid.ParseManagementGroup)
	onDestroy, onDestroyErr := destinationIn(object, "on_destroy")
	return association{subscription, group, managed, onDestroy}, errors.Join(subscriptionErr, groupErr, managedErr, onDestroyErr)
}

// azurermVersion0ID is not an ARM path, so resourceid cannot read it.
var azurermVersion0ID = regexp.MustCompile(`(?i)^/*managementGroup/([^/]+)/subscription/([^/]+)/?$`)

// parseAssociationID reads a GUID, a subscription's ID or either of azurerm's forms. Only those name a group.
func parseAssociationID(text string) (resourceid.Subscription, resourceid.ManagementGroup, error) {
	var groupText, subscriptionText string
	if match := azurermVersion0ID.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
		groupText, subscriptionText = match[1], match[2]
	} else if id, err := resourceid.Parse(text); err == nil && id.HasType("Microsoft.Management/managementGroups/subscriptions") {
		groupText, subscriptionText = id.Parent().Name(), id.Name()
	} else {
		subscription, err := resourceid.ParseSubscription(text)
		return subscription, "", err
	}
	subscription, subscriptionErr := resourceid.ParseSubscription(subscriptionText)
	group, groupErr := resourceid.ParseManagementGroup(groupText)
	return subscription, group, errors.Join(subscriptionErr, groupErr)
}

func (r associationResource) importState(ctx context.Context, d *schema.ResourceData, client *azure.Client) error {
	subscription, named, err := parseAssociationID(d.Id())
	if err != nil {
		return fmt.Errorf("%w\n\nImport a subscription's GUID, its ID, or the ID that azurerm gave the association", err)
	}
	// The named group is only a hint: it may be spelt in another case, and the subscription may have moved on.
	group, err := hierarchy.For(client).Locate(ctx, subscription, "")
	if errors.Is(err, hierarchy.ErrHidden) && named != "" {
		group, err = hierarchy.For(client).Locate(ctx, subscription, named)
	}
	if err != nil {
		return fmt.Errorf("finding subscription %s: %w", subscription, err)
	}
	d.SetId(r.id(subscription, group))
	return attribute.Set(d, attribute.Values{
		"subscription_id":     subscription.ID().String(),
		"management_group_id": group.ID().String(),
		"managed_group_id":    group.ID().String(),
	})
}

func (r associationResource) convert(state *protocol.StoredState) error {
	if state.TypeName == azapiAction {
		if err := convertAzapiAction(state); err != nil {
			return err
		}
	}
	subscription, subscriptionErr := resourceid.ParseSubscription(state.String("subscription_id"))
	group, groupErr := resourceid.ParseManagementGroup(state.String("management_group_id"))
	if err := errors.Join(subscriptionErr, groupErr); err != nil {
		return err
	}
	// An alias's ID that is already in azurerm's present form keeps its spelling, since dependants hold it.
	if id := r.id(subscription, group); !resourceid.Equal(state.String("id"), id) {
		state.SetString("id", id)
	}
	if state.String("managed_group_id") == "" {
		state.SetString("managed_group_id", group.ID().String())
	}
	return nil
}

func convertAzapiAction(state *protocol.StoredState) error {
	path := strings.TrimSuffix(state.String("resource_id"), "/") + "/" + state.String("action")
	subscription, group, err := parseAssociationID(path)
	if err != nil || group == "" || !strings.EqualFold(state.String("method"), "PUT") || state.String("when") == "destroy" {
		return fmt.Errorf("only an action that PUTs a subscription into a management group on apply can be taken over, and this one is %s %s", state.String("method"), path)
	}
	clear(state.Attributes)
	state.SetString("subscription_id", subscription.ID().String())
	state.SetString("management_group_id", group.ID().String())
	return nil
}
