package management

import (
	"net/http"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

type associationBody = arm.Resource[associationProperties]

type associationProperties struct {
	DisplayName string     `json:"displayName"`
	State       string     `json:"state"`
	Tenant      string     `json:"tenant"`
	Parent      parentBody `json:"parent"`
}

func renderAssociation(sub *arm.Subscription) associationBody {
	parent := arm.GroupID(sub.Parent)
	return associationBody{ID: parent + arm.SubscriptionID(sub.GUID), Type: associationType, Name: sub.GUID,
		Properties: associationProperties{sub.DisplayName, sub.State, arm.TenantID, parentBody{ID: parent}}}
}

func (c *call) getAssociation() *arm.Reply {
	at, guid := arm.GroupScope(c.Names["group"]), c.Names["subscription"]
	if refusal := c.Require(arm.GroupActions+"/subscriptions/read", at); refusal != nil {
		return refusal
	}
	sub := c.Subscriptions.Seen(guid, c)
	if sub == nil || c.KnownSubscription(guid) == nil {
		return c.notUnderGroup(!c.Behaviour.PlacementElsewhereIs400)
	}
	if arm.Fold(sub.Parent) == at.Group || c.Behaviour.GrandchildPlacementFound && slices.Contains(c.PathTo(sub.Parent), c.Groups.Get(at.Group)) {
		return arm.OK(renderAssociation(sub))
	}
	return c.notUnderGroup(!c.Behaviour.PlacementElsewhereIs400)
}

func (c *call) notUnderGroup(as404 bool) *arm.Reply {
	status, code := http.StatusBadRequest, "BadRequest"
	if as404 {
		status, code = http.StatusNotFound, "NotFound"
	}
	// Azure's text lacks the closing quote.
	return arm.Refuse(status, code, "'%s' is not under the group '%s.", arm.SubscriptionID(c.Names["subscription"]), c.Names["group"])
}

func (c *call) listAssociations() *arm.Reply {
	g, refusal := c.readGroup(arm.GroupActions + "/subscriptions/read")
	if refusal != nil {
		return refusal
	}
	if c.Behaviour.SubscriptionListIsDeep {
		_, all := c.Descendants(g, c)
		return arm.Paged(c.Call, all, renderAssociation)
	}
	return arm.Paged(c.Call, c.Subscriptions.SeenIn(g.Key(), c), renderAssociation)
}

// associationToWrite finds the group and the subscription in the path.
func (c *call) associationToWrite(action string) (*arm.Group, *arm.Subscription, *arm.Reply) {
	at, guid := arm.GroupScope(c.Names["group"]), c.Names["subscription"]
	if refusal := c.RequireScope(action, at); refusal != nil {
		return nil, nil, refusal
	}
	sub := c.KnownSubscription(guid)
	switch {
	case sub != nil:
		return c.Groups.Get(at.Group), sub, nil
	case c.Behaviour.UnknownSubscriptionLacksRights:
		return nil, nil, roleAssignmentRightsMissing(arm.SubscriptionScope(guid))
	default:
		return nil, nil, arm.SubscriptionNotFound(guid)
	}
}

func (c *call) putAssociation() *arm.Reply {
	const action = arm.GroupActions + "/subscriptions/write"
	target, sub, refusal := c.associationToWrite(action)
	switch {
	case refusal != nil:
		return refusal
	case sub.Parent == target.Name && c.Behaviour.RepeatPlacementRefused:
		return arm.Invalid("BadRequest", "'%s' is already under the group '%s'.", arm.SubscriptionID(sub.GUID), target.Name)
	case sub.Parent != target.Name && sub.Moved.After(c.Arrived):
		return arm.Refuse(http.StatusConflict, "Conflict", "Failed to add subscription to management group")
	}
	if refusal := c.moveSubscription(action, sub, target.Name); refusal != nil {
		return refusal
	}
	return arm.OK(renderAssociation(c.Subscriptions.Get(sub.GUID)))
}

// deleteAssociation is a move too, to the default group.
func (c *call) deleteAssociation() *arm.Reply {
	const action = arm.GroupActions + "/subscriptions/delete"
	from, sub, refusal := c.associationToWrite(action)
	switch {
	case refusal != nil:
		return refusal
	case sub.Parent != from.Name:
		return c.notUnderGroup(c.Behaviour.StrayDetachIs404)
	case c.Behaviour.DetachFromDefaultRefused && (from.Parent == "" || from.Name == c.DefaultGroup()):
		return arm.Invalid("BadRequest", "'%s' cannot be removed from the root or default group.", arm.SubscriptionID(sub.GUID))
	}
	if refusal := c.moveSubscription(action, sub, c.DefaultGroup()); refusal != nil {
		return refusal
	}
	return arm.OK(nil)
}

func (c *call) moveSubscription(action string, sub *arm.Subscription, parent string) *arm.Reply {
	at := sub.Scope()
	if refusal := c.RequireEnabled(sub.GUID); refusal != nil && c.Behaviour.DisabledSubscriptionsStay {
		return refusal
	}
	if refusal := c.checkMove(at, sub.Parent, parent, action, "Microsoft.Management/register/action"); refusal != nil {
		return refusal
	}
	if sub.Parent != parent {
		moved := *sub
		moved.Moved = c.Now
		c.NoteChange(at.Key, sub.Parent)
		c.Place(moved, parent, c)
	}
	return nil
}

// checkMove applies the permission rules, and then those of other services, to moving a subscription or group. The
// caller also needs the further actions on what it moves.
func (c *call) checkMove(moved arm.Scope, from, to string, further ...string) *arm.Reply {
	// A caller that inherits its rights from the old parent must have them under the new one too.
	for _, above := range [][]string{arm.Lineage(moved, c.CachedParent), arm.Lineage(moved, c.AfterMove(moved, to))} {
		if !c.MayIn(arm.RoleAssignmentActions+"/write", above) || !c.MayIn(arm.RoleAssignmentActions+"/delete", above) {
			return roleAssignmentRightsMissing(moved)
		}
	}
	for _, action := range append(further, arm.GroupActions+"/write") {
		if !c.May(action, moved) {
			return c.groupWriteMissing()
		}
	}
	for _, parent := range []string{from, to} {
		if parent != arm.TenantID && !c.May(arm.GroupActions+"/write", arm.GroupScope(parent)) {
			return c.groupWriteMissing()
		}
	}
	return c.GuardMove(moved, to)
}

func roleAssignmentRightsMissing(moved arm.Scope) *arm.Reply {
	const text = "Permission to write and delete on resources of type 'Microsoft.Authorization/roleAssignments' is required on the %s or its ancestors."
	if moved.Group != "" {
		return arm.Invalid("BadRequest", text, "management group").Detailed("Management Group ID: '%s'", moved.Text)
	}
	return arm.Invalid("BadRequest", text, "subscription").Detailed("Subscription ID: '%s'", moved.Text)
}

func (c *call) groupWriteMissing() *arm.Reply {
	const text = "Permission to Microsoft.Management/managementGroups on resources of type 'Write' is required on the management group or its ancestors."
	if c.Behaviour.GroupWriteRefusalIs403 {
		return arm.Refuse(http.StatusForbidden, "AuthorizationFailed", text)
	}
	return arm.Invalid("BadRequest", text)
}
