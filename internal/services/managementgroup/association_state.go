package managementgroup

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// azapiAction is how people move a subscription without azurerm: a PUT to the association's path.
	azapiAction       = "azapi_resource_action"
	newestAzapiAction = 2
)

// azurermVersion0ID is not an ARM path, so resourceid cannot read it.
var azurermVersion0ID = regexp.MustCompile(`(?i)^/*managementGroup/([^/]+)/subscription/([^/]+)/?$`)

// parseAssociationID reads a GUID, a subscription's ID or either of azurerm's forms. Only those name a group,
// which is no more than a hint: the subscription may have moved on.
func parseAssociationID(value string) (hierarchy.Association, error) {
	group, subscription := "", value
	if match := azurermVersion0ID.FindStringSubmatch(value); match != nil {
		group, subscription = match[1], match[2]
	} else if id, err := resourceid.Parse(value); err == nil && id.HasType("Microsoft.Management/managementGroups/subscriptions") {
		group, subscription = id.Parent().Name(), id.Name()
	}
	var at hierarchy.Association
	var subscriptionErr, groupErr error
	if at.Subscription, subscriptionErr = resourceid.ParseSubscription(subscription); group != "" {
		at.Group, groupErr = resourceid.ParseManagementGroup(group)
	}
	if err := errors.Join(subscriptionErr, groupErr); err != nil {
		return at, fmt.Errorf("%w\n\nImport a subscription's GUID, its ID, or the ID that azurerm gave the association", err)
	}
	return at, nil
}

func (a association) convert(state *protocol.StoredState) error {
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
	if id := a.id(hierarchy.Association{Subscription: subscription, Group: group}); !resourceid.Equal(state.String("id"), id) {
		state.SetString("id", id)
	}
	if state.String("managed_group_id") == "" {
		state.SetString("managed_group_id", group.ID().String())
	}
	return nil
}

func convertAzapiAction(state *protocol.StoredState) error {
	path := strings.TrimSuffix(state.String("resource_id"), "/") + "/" + state.String("action")
	at, err := parseAssociationID(path)
	if err != nil || at.Group == "" || !strings.EqualFold(state.String("method"), "PUT") || state.String("when") == "destroy" {
		return fmt.Errorf("only an action that PUTs a subscription into a management group on apply can be taken over, and this one is %s %s", state.String("method"), path)
	}
	clear(state.Attributes)
	state.SetString("subscription_id", at.Subscription.ID().String())
	state.SetString("management_group_id", at.Group.ID().String())
	return nil
}
