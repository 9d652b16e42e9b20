package armsim

import (
	"net/http"
	"slices"
	"strings"
)

const (
	groupActions = "Microsoft.Management/managementGroups"
	grantActions = "Microsoft.Authorization/roleAssignments"
)

// may reports whether the caller's roles allow an action, in the hierarchy that its token has cached.
func (c *call) may(action string, at scope) bool { return c.mayIn(action, lineage(at, c.cachedParent)) }

func (c *call) mayIn(action string, lineage []string) bool {
	return c.outOfBand || c.holds(c.Caller, lineage, func(r *Role) bool { return r.allows(action) })
}

// require refuses a request at a scope that is missing or too new, or where the caller may not perform the action.
func (c *call) require(action string, at scope) *reply {
	if refusal := c.requireScope(action, at); refusal != nil {
		return refusal
	}
	if !c.may(action, at) {
		return c.forbidden(action, at)
	}
	if refusal := c.requireResource(at); refusal != nil || !c.IsWrite() || strings.HasPrefix(action, lockType) {
		return refusal
	}
	return c.requireUnlocked(at, c.Method == http.MethodDelete)
}

func (c *call) requireScope(action string, at scope) *reply {
	switch {
	case at.group != "" && c.groups.get(at.group) == nil:
		if c.behaviour.MissingGroupIs404AtRoot && c.may(action, parseScope("/")) {
			return groupNotFound(at)
		}
		return c.forbidden(action, at)
	case at.group != "" && c.groupIsTooNew(at):
		return c.forbidden(action, at)
	case at.subscription != "" && c.knownSubscription(at.subscription) == nil:
		return subscriptionNotFound(at.subscription)
	}
	return nil
}

func (c *call) requireResource(at scope) *reply {
	for _, gone := range sortedValues(c.removed) {
		if !gone.contains(at) {
			continue
		}
		if strings.Contains(gone.key, "/providers/") {
			return refuse(http.StatusNotFound, "ResourceNotFound", "The Resource '%s' was not found.", gone.text)
		}
		return refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", lastSegment(gone.text))
	}
	if c.Method == http.MethodGet || c.Method == http.MethodDelete {
		return nil
	}
	return c.requireEnabled(at.subscription)
}

func (c *call) requireEnabled(guid string) *reply {
	if sub := c.subscriptions.get(guid); sub != nil && sub.state != activeState {
		return refuse(http.StatusConflict, "ReadOnlyDisabledSubscription",
			"The subscription '%s' is disabled and therefore marked as read only. You cannot perform any write actions on this subscription until it is re-enabled.", guid)
	}
	return nil
}

func (c *call) knownSubscription(guid string) *subscription {
	if c.denies(subscriptionScope(guid).key) {
		return nil
	}
	return c.subscriptions.get(guid)
}

func (c *call) forbidden(action string, at scope) *reply {
	lacks := "authorization"
	if action == grantActions+"/write" {
		lacks = "authorization or an ABAC condition not fulfilled"
	}
	return refuse(http.StatusForbidden, "AuthorizationFailed",
		"The client '%s' with object id '%[1]s' does not have %s to perform action '%s' over scope '%s' or the scope is invalid. If access was recently granted, please refresh your credentials.",
		c.Caller, lacks, action, at.text)
}

// linkForbidden refuses a request whose body names a scope at which the caller may not perform a further action.
func (c *call) linkForbidden(action, linkedAction string, linked scope) *reply {
	return refuse(http.StatusForbidden, "LinkedAuthorizationFailed",
		"The client '%s' with object id '%[1]s' has permission to perform action '%s' on scope '%s'; however, it does not have permission to perform action '%s' on the linked scope(s) '%s' or the linked scope(s) are invalid.",
		c.Caller, action, c.scope.text, linkedAction, linked.text)
}

func groupNotFound(at scope) *reply {
	return refuse(http.StatusNotFound, "NotFound", "The management group '%s' was not found.", lastSegment(at.text))
}

func subscriptionNotFound(guid string) *reply {
	return refuse(http.StatusNotFound, "SubscriptionNotFound", "The subscription '%s' could not be found.", guid)
}

func (r *Role) allows(action string) bool {
	return slices.ContainsFunc(r.Permissions, func(p Permission) bool { return covers(p.Actions, action) && !covers(p.NotActions, action) })
}

func (r *Role) allowsData(action string) bool {
	return slices.ContainsFunc(r.Permissions, func(p Permission) bool {
		return covers(p.DataActions, action) && !covers(p.NotDataActions, action)
	})
}

// covers matches an action against patterns that hold at most one wildcard each.
func covers(patterns []string, action string) bool {
	action = fold(action)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, suffix, wild := strings.Cut(fold(pattern), "*")
		rest, starts := strings.CutPrefix(action, prefix)
		return starts && (rest == "" && !wild || wild && strings.HasSuffix(rest, suffix))
	})
}
