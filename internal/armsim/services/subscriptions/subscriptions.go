// Package subscriptions simulates the reads of Microsoft.Resources that clients make about a subscription.
package subscriptions

import (
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

type call struct{ *arm.Call }

// Register adds the service to a tenant.
func Register(tenant *arm.Tenant) {
	on := arm.Router(func(c *arm.Call) *call { return &call{c} })
	subscriptions := arm.InEveryCloud("Microsoft.Resources", "subscriptions", "2016-06-01", "2020-01-01", "2021-01-01", "2022-12-01").Serves(
		on(http.MethodGet, "/subscriptions", (*call).listSubscriptions).Listing(),
		on(http.MethodGet, "/subscriptions/{subscription}", (*call).getSubscription),
	)
	providers := arm.InEveryCloud("Microsoft.Resources", "providers", "2016-02-01", "2020-06-01", "2021-04-01", "2022-09-01", "2023-07-01").Serves(
		on(http.MethodGet, "/subscriptions/{subscription}/providers", (*call).listResourceProviders),
	)
	tenant.Register(arm.Service{Routes: append(subscriptions, providers...)})
}

const readSubscription = "Microsoft.Resources/subscriptions/read"

type subscriptionBody struct {
	ID                  string   `json:"id"`
	AuthorizationSource string   `json:"authorizationSource"`
	SubscriptionID      string   `json:"subscriptionId"`
	TenantID            string   `json:"tenantId"`
	DisplayName         string   `json:"displayName"`
	State               string   `json:"state"`
	Ancestors           []string `json:"managementGroupAncestors,omitempty"`
}

func renderSubscription(sub *arm.Subscription) subscriptionBody {
	state := sub.State
	if state == arm.ActiveState {
		state = "Enabled" // This API's word for it.
	}
	return subscriptionBody{arm.SubscriptionID(sub.GUID), "RoleBased", sub.GUID, arm.TenantID, sub.DisplayName, state, nil}
}

func (c *call) getSubscription() *arm.Reply {
	at := arm.SubscriptionScope(c.Names["subscription"])
	if refusal := c.Require(readSubscription, at); refusal != nil {
		return refusal
	}
	sub := c.Subscriptions.Get(at.Subscription)
	body := renderSubscription(sub)
	if arm.Fold(c.Query.Get("$expand")) == "ancestors" {
		parent := sub.Parent
		if c.Behaviour.SubscriptionAncestorsLag {
			parent = c.CachedParent(at.Key)
		}
		body.Ancestors = lists.Map(c.PathTo(parent), func(g *arm.Group) string { return g.Name })
	}
	return arm.OK(body)
}

func (c *call) listSubscriptions() *arm.Reply {
	readable := lists.Filter(c.Subscriptions.SeenIn(arm.Everything, c), func(sub *arm.Subscription) bool { return c.May(readSubscription, sub.Scope()) })
	return arm.Paged(c.Call, readable, renderSubscription)
}

// listResourceProviders is here because azurerm asks for it when it starts.
func (c *call) listResourceProviders() *arm.Reply {
	if refusal := c.RequireScope(readSubscription, arm.SubscriptionScope(c.Names["subscription"])); refusal != nil {
		return refusal
	}
	type provider struct {
		Namespace         string `json:"namespace"`
		RegistrationState string `json:"registrationState"`
	}
	return arm.Paged(c.Call, []string{"Microsoft.Authorization", "Microsoft.Management", "Microsoft.Resources"},
		func(namespace string) provider { return provider{namespace, "Registered"} })
}
