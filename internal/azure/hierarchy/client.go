// Package hierarchy reads and changes the tree of management groups and subscriptions, and the hierarchy settings.
package hierarchy

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/hierarchysettingsoperationgroup"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managementgroups"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managements"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/subscriptionundermanagementgroups"
	"github.com/hashicorp/go-azure-sdk/resource-manager/resources/2022-12-01/subscriptions"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Client makes the calls, and holds the stores of groups, associations and the hierarchy settings.
type Client struct {
	Groups       *azure.Store[Group]
	Associations *azure.Store[Association]
	Settings     *azure.Store[Settings]

	azure           *azure.Client
	groupAPI        *managementgroups.ManagementGroupsClient
	associationAPI  *subscriptionundermanagementgroups.SubscriptionUnderManagementGroupsClient
	nameAPI         *managements.ManagementsClient
	settingsAPI     *hierarchysettingsoperationgroup.HierarchySettingsOperationGroupClient
	subscriptionAPI *subscriptions.SubscriptionsClient

	tree             azure.Memo[struct{}, []node]
	ancestry         azure.Memo[string, ancestry]
	parents          azure.Memo[struct{}, map[resourceid.Subscription]resourceid.ManagementGroup]
	parentsAsked     atomic.Int64
	defaultGroup     azure.Memo[struct{}, resourceid.ManagementGroup]
	nameCheckSeesAll azure.Memo[struct{}, bool]
	reparented       atomic.Bool
}

// For returns the provider's one hierarchy client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{azure: client}
		c.groupAPI, _ = managementgroups.NewManagementGroupsClientWithBaseURI(azure.SDKBase)
		c.associationAPI, _ = subscriptionundermanagementgroups.NewSubscriptionUnderManagementGroupsClientWithBaseURI(azure.SDKBase)
		c.nameAPI, _ = managements.NewManagementsClientWithBaseURI(azure.SDKBase)
		c.settingsAPI, _ = hierarchysettingsoperationgroup.NewHierarchySettingsOperationGroupClientWithBaseURI(azure.SDKBase)
		c.subscriptionAPI, _ = subscriptions.NewSubscriptionsClientWithBaseURI(azure.SDKBase)
		client.Carry(c.groupAPI.Client, c.associationAPI.Client, c.nameAPI.Client, c.settingsAPI.Client, c.subscriptionAPI.Client)
		c.Groups, c.Associations = azure.NewStore(client, c.groupKind()), azure.NewStore(client, c.associationKind())
		c.Settings = azure.NewStore(client, c.settingsKind())
		return c
	})
}

// Root is the tenant's root group, which is named after the tenant.
func (c *Client) Root(ctx context.Context) (resourceid.ManagementGroup, error) {
	caller, err := c.azure.Caller(ctx)
	return resourceid.ManagementGroup(caller.TenantID), err
}

// TenantOf returns the tenant that a subscription belongs to.
func (c *Client) TenantOf(ctx context.Context, subscription resourceid.Subscription) (string, error) {
	answer, err := c.subscriptionAPI.Get(azure.ForSDK(ctx), commonids.NewSubscriptionID(url.PathEscape(string(subscription))))
	return pointer.From(pointer.From(answer.Model).TenantId), err
}

func sdkGroupID(group resourceid.ManagementGroup) commonids.ManagementGroupId {
	return commonids.NewManagementGroupID(url.PathEscape(string(group)))
}

// groupIn takes the name from Azure's own spelling of a group, which is a bare name in some answers and an ID in others.
func groupIn(nameOrID *string) resourceid.ManagementGroup {
	spelling := pointer.From(nameOrID)
	return resourceid.ManagementGroup(spelling[strings.LastIndex(spelling, "/")+1:])
}

// subscriptionIn goes by the ID, because the type that Azure gives a subscription varies between listings.
func subscriptionIn(id *string) (resourceid.Subscription, bool) {
	parsed, err := resourceid.Parse(pointer.From(id))
	if err != nil {
		return "", false
	}
	if parsed.HasType("Microsoft.Management/managementGroups/subscriptions") {
		return resourceid.Subscription(strings.ToLower(parsed.Name())), true
	}
	return parsed.Subscription()
}
