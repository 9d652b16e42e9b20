package armsim

import (
	"net/http"
	"slices"
)

type placementBody = resourceBody[placementProperties]

type placementProperties struct {
	DisplayName string     `json:"displayName"`
	State       string     `json:"state"`
	Tenant      string     `json:"tenant"`
	Parent      parentBody `json:"parent"`
}

func renderPlacement(sub *subscription) placementBody {
	parent := GroupID(sub.parent)
	return placementBody{parent + SubscriptionID(sub.guid), placementType, sub.guid,
		placementProperties{sub.displayName, sub.state, TenantID, parentBody{ID: parent}}}
}

func (c *call) getPlacement() *reply {
	at, guid := groupScope(c.names["group"]), c.names["subscription"]
	if refusal := c.require(groupActions+"/subscriptions/read", at); refusal != nil {
		return refusal
	}
	sub := c.subscriptions.seen(guid, c)
	if sub == nil || c.knownSubscription(guid) == nil {
		return c.notUnderGroup(!c.behaviour.PlacementElsewhereIs400)
	}
	if fold(sub.parent) == at.group || c.behaviour.GrandchildPlacementFound && slices.Contains(c.pathTo(sub.parent), c.groups.get(at.group)) {
		return ok(renderPlacement(sub))
	}
	return c.notUnderGroup(!c.behaviour.PlacementElsewhereIs400)
}

func (c *call) notUnderGroup(as404 bool) *reply {
	status, code := http.StatusBadRequest, "BadRequest"
	if as404 {
		status, code = http.StatusNotFound, "NotFound"
	}
	// Azure's text lacks the closing quote.
	return refuse(status, code, "'%s' is not under the group '%s.", SubscriptionID(c.names["subscription"]), c.names["group"])
}

func (c *call) listPlacements() *reply {
	g, refusal := c.readGroup(groupActions + "/subscriptions/read")
	if refusal != nil {
		return refusal
	}
	if c.behaviour.SubscriptionListIsDeep {
		_, all := c.descendants(g, c)
		return paged(c, all, renderPlacement)
	}
	return paged(c, c.subscriptions.seenIn(g.key(), c), renderPlacement)
}

// placementToWrite finds the group and the subscription in the path.
func (c *call) placementToWrite(action string) (*group, *subscription, *reply) {
	at, guid := groupScope(c.names["group"]), c.names["subscription"]
	if refusal := c.requireScope(action, at); refusal != nil {
		return nil, nil, refusal
	}
	sub := c.knownSubscription(guid)
	switch {
	case sub != nil:
		return c.groups.get(at.group), sub, nil
	case c.behaviour.UnknownSubscriptionLacksRights:
		return nil, nil, grantRightsMissing(subscriptionScope(guid))
	default:
		return nil, nil, subscriptionNotFound(guid)
	}
}

func (c *call) putPlacement() *reply {
	const action = groupActions + "/subscriptions/write"
	target, sub, refusal := c.placementToWrite(action)
	switch {
	case refusal != nil:
		return refusal
	case sub.parent == target.name && c.behaviour.RepeatPlacementRefused:
		return invalid("BadRequest", "'%s' is already under the group '%s'.", SubscriptionID(sub.guid), target.name)
	case sub.parent != target.name && sub.moved.After(c.arrived):
		return refuse(http.StatusConflict, "Conflict", "Failed to add subscription to management group")
	}
	if refusal := c.moveSubscription(action, sub, target.name); refusal != nil {
		return refusal
	}
	return ok(renderPlacement(c.subscriptions.get(sub.guid)))
}

// deletePlacement is a move too, to the default group.
func (c *call) deletePlacement() *reply {
	const action = groupActions + "/subscriptions/delete"
	from, sub, refusal := c.placementToWrite(action)
	switch {
	case refusal != nil:
		return refusal
	case sub.parent != from.name:
		return c.notUnderGroup(c.behaviour.StrayDetachIs404)
	case c.behaviour.DetachFromDefaultRefused && (from.parent == "" || from.name == c.defaultGroup()):
		return invalid("BadRequest", "'%s' cannot be removed from the root or default group.", SubscriptionID(sub.guid))
	}
	if refusal := c.moveSubscription(action, sub, c.defaultGroup()); refusal != nil {
		return refusal
	}
	return ok(nil)
}

func (c *call) moveSubscription(action string, sub *subscription, parent string) *reply {
	at := sub.scope()
	if refusal := c.requireEnabled(sub.guid); refusal != nil && c.behaviour.DisabledSubscriptionsStay {
		return refusal
	}
	if c.behaviour.ReadOnlyLockStopsMove {
		if refusal := c.requireUnlocked(at, false); refusal != nil {
			return refusal
		}
	}
	if refusal := c.checkMove(at, sub.parent, parent, action, "Microsoft.Management/register/action"); refusal != nil {
		return refusal
	}
	if sub.parent != parent {
		moved := *sub
		moved.moved = c.now
		c.noteChange(at.key, sub.parent)
		c.place(moved, parent, c)
	}
	return nil
}

// checkMove applies the permission rules and the custom role rule to moving a subscription or group. The caller also
// needs the further actions on what it moves.
func (c *call) checkMove(moved scope, from, to string, further ...string) *reply {
	// A caller that inherits its rights from the old parent must have them under the new one too.
	for _, above := range [][]string{lineage(moved, c.cachedParent), lineage(moved, c.afterMove(moved, to))} {
		if !c.mayIn(grantActions+"/write", above) || !c.mayIn(grantActions+"/delete", above) {
			return grantRightsMissing(moved)
		}
	}
	for _, action := range append(further, groupActions+"/write") {
		if !c.may(action, moved) {
			return c.groupWriteMissing()
		}
	}
	for _, parent := range []string{from, to} {
		if parent != TenantID && !c.may(groupActions+"/write", groupScope(parent)) {
			return c.groupWriteMissing()
		}
	}
	if grant := c.strandedRoleAssignment(moved, to, !c.behaviour.NestedRoleAssignmentsDoNotBlock); grant != nil {
		return invalid("BadRequest", "Failed to complete the move operation").detailed(
			"Role assignment cannot be separated from its custom role's definition assigned on %s. See https://aka.ms/MGCustomRoleMove for more information. Role Definition ID: %s",
			grant.Scope, roleIDSeenFrom(grant.scope, grant.RoleID))
	}
	return nil
}

func grantRightsMissing(moved scope) *reply {
	const text = "Permission to write and delete on resources of type 'Microsoft.Authorization/roleAssignments' is required on the %s or its ancestors."
	if moved.group != "" {
		return invalid("BadRequest", text, "management group").detailed("Management Group ID: '%s'", moved.text)
	}
	return invalid("BadRequest", text, "subscription").detailed("Subscription ID: '%s'", moved.text)
}

func (c *call) groupWriteMissing() *reply {
	const text = "Permission to Microsoft.Management/managementGroups on resources of type 'Write' is required on the management group or its ancestors."
	if c.behaviour.GroupWriteRefusalIs403 {
		return refuse(http.StatusForbidden, "AuthorizationFailed", text)
	}
	return invalid("BadRequest", text)
}

// roleIDSeenFrom spells a role's ID as Azure does for a request at the scope.
func roleIDSeenFrom(at scope, guid string) string {
	id := authorizationPath + "/roleDefinitions/" + guid
	if at.subscription != "" {
		return at.node() + id
	}
	return id
}
