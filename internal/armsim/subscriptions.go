package armsim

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

func renderSubscription(sub *subscription) subscriptionBody {
	state := sub.state
	if state == activeState {
		state = "Enabled" // This API's word for it.
	}
	return subscriptionBody{SubscriptionID(sub.guid), "RoleBased", sub.guid, TenantID, sub.displayName, state, nil}
}

func (c *call) getSubscription() *reply {
	at := subscriptionScope(c.names["subscription"])
	if refusal := c.require(readSubscription, at); refusal != nil {
		return refusal
	}
	sub := c.subscriptions.get(at.subscription)
	body := renderSubscription(sub)
	if fold(c.Query.Get("$expand")) == "ancestors" {
		parent := sub.parent
		if c.behaviour.SubscriptionAncestorsLag {
			parent = c.cachedParent(at.key)
		}
		body.Ancestors = mapped(c.pathTo(parent), func(g *group) string { return g.name })
	}
	return ok(body)
}

func (c *call) listSubscriptions() *reply {
	readable := filter(c.subscriptions.all(), func(sub *subscription) bool { return c.may(readSubscription, sub.scope()) })
	return paged(c, readable, renderSubscription)
}

// listResourceProviders is here because azurerm asks for it when it starts.
func (c *call) listResourceProviders() *reply {
	if refusal := c.requireScope(readSubscription, subscriptionScope(c.names["subscription"])); refusal != nil {
		return refusal
	}
	type provider struct {
		Namespace         string `json:"namespace"`
		RegistrationState string `json:"registrationState"`
	}
	return paged(c, []string{"Microsoft.Authorization", "Microsoft.Management", "Microsoft.Resources"},
		func(namespace string) provider { return provider{namespace, "Registered"} })
}
