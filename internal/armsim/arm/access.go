package arm

import "net/http"

const (
	GroupActions          = "Microsoft.Management/managementGroups"
	RoleAssignmentActions = "Microsoft.Authorization/roleAssignments"
)

// May reports whether the caller's roles allow an action, in the hierarchy that its token has cached.
func (c *Call) May(action string, at Scope) bool { return c.MayIn(action, Lineage(at, c.CachedParent)) }

// MayIn is May through the scopes of a given lineage.
func (c *Call) MayIn(action string, lineage []string) bool {
	return c.outOfBand || c.allows(c.Caller, action, lineage)
}

// Require refuses a request at a scope that is missing or too new, where the caller may not perform the action, or
// that a service guards against.
func (c *Call) Require(action string, at Scope) *Reply {
	if refusal := c.RequireScope(action, at); refusal != nil {
		return refusal
	}
	if !c.May(action, at) {
		return c.Forbidden(action, at)
	}
	if refusal := c.requireResource(at); refusal != nil || !c.IsWrite() {
		return refusal
	}
	return c.guard(action, at)
}

// RequireScope is the part of Require that asks whether the group or subscription exists for this caller.
func (c *Call) RequireScope(action string, at Scope) *Reply {
	switch {
	case at.Group != "" && c.Groups.Get(at.Group) == nil:
		if c.Behaviour.MissingGroupIs404AtRoot && c.May(action, ParseScope("/")) {
			return GroupNotFound(at)
		}
		return c.Forbidden(action, at)
	case at.Group != "" && c.GroupIsTooNew(at):
		return c.Forbidden(action, at)
	case at.Subscription != "" && c.KnownSubscription(at.Subscription) == nil:
		return SubscriptionNotFound(at.Subscription)
	}
	return nil
}

func (c *Call) requireResource(at Scope) *Reply {
	if refusal := c.missingResource(at); refusal != nil {
		return refusal
	}
	if c.Method == http.MethodGet || c.Method == http.MethodDelete {
		return nil
	}
	return c.RequireEnabled(at.Subscription)
}

// RequireEnabled refuses a write in a disabled subscription.
func (c *Call) RequireEnabled(guid string) *Reply {
	if sub := c.Subscriptions.Get(guid); sub != nil && sub.State != ActiveState {
		return Refuse(http.StatusConflict, "ReadOnlyDisabledSubscription",
			"The subscription '%s' is disabled and therefore marked as read only. You cannot perform any write actions on this subscription until it is re-enabled.", guid)
	}
	return nil
}

// KnownSubscription is nil for a subscription that is missing, or too new to be known.
func (c *Call) KnownSubscription(guid string) *Subscription {
	if c.IsUnknown(SubscriptionScope(guid).Key) {
		return nil
	}
	return c.Subscriptions.Get(guid)
}

func (c *Call) Forbidden(action string, at Scope) *Reply {
	lacks := "authorization"
	if action == RoleAssignmentActions+"/write" {
		lacks = "authorization or an ABAC condition not fulfilled"
	}
	return Refuse(http.StatusForbidden, "AuthorizationFailed",
		"The client '%s' with object id '%[1]s' does not have %s to perform action '%s' over scope '%s' or the scope is invalid. If access was recently granted, please refresh your credentials.",
		c.Caller, lacks, action, at.Text)
}

// LinkForbidden refuses a request whose body names a scope at which the caller may not perform a further action.
func (c *Call) LinkForbidden(action, linkedAction string, linked Scope) *Reply {
	return Refuse(http.StatusForbidden, "LinkedAuthorizationFailed",
		"The client '%s' with object id '%[1]s' has permission to perform action '%s' on scope '%s'; however, it does not have permission to perform action '%s' on the linked scope(s) '%s' or the linked scope(s) are invalid.",
		c.Caller, action, c.Scope.Text, linkedAction, linked.Text)
}

func GroupNotFound(at Scope) *Reply {
	return Refuse(http.StatusNotFound, "NotFound", "The management group '%s' was not found.", LastSegment(at.Text))
}

func SubscriptionNotFound(guid string) *Reply {
	return Refuse(http.StatusNotFound, "SubscriptionNotFound", "The subscription '%s' could not be found.", guid)
}
