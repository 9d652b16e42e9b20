package armsim_test

import (
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const (
	lacksRoleAssignmentRights = "Permission to write and delete on resources of type 'Microsoft.Authorization/roleAssignments' is required on the subscription or its ancestors."
	lacksGroupWrite           = "Permission to Microsoft.Management/managementGroups on resources of type 'Write' is required on the management group or its ancestors."
	moveFailed                = "Failed to complete the move operation"
)

func TestAMoveIsOnePut(t *testing.T) {
	c := start(t, armsim.Instant())
	moved := c.put(groupA2+subscription, "").is(200).
		has("id", groupA2+subscription).has("name", guid).has("type", "Microsoft.Management/managementGroups/subscriptions").
		has("properties.state", "Active").has("properties.tenant", armsim.TenantID).
		has("properties.parent", `{"id":"`+groupA2+`","name":null,"displayName":null}`)
	equal(t, "the body of a read", c.get(groups+"/a2"+subscription).is(200).body, moved.body)
	c.get(groupA1+"/subscriptions").is(200).has("value", "[]").has("nextLink", absent)
	sequence(t, "groups entered", c.Visited(guid), "A2")
}

func TestADetachGoesToTheDefaultGroup(t *testing.T) {
	c := start(t, armsim.Instant())
	c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	equal(t, "body", c.delete(groupA1+subscription).is(200).hasHeader("Content-Type", "").body, "")
	c.put(groupA1+subscription, "").is(200)
	c.put(root+"/settings/default", `{"properties":{"defaultManagementGroup":"`+groupA2+`"}}`).is(200).has("properties.defaultManagementGroup", "A2")
	c.delete(groupA1 + subscription).is(200)
	c.delete(groupA1+subscription).refused(400, "BadRequest", "is not under the group 'A1.")
	sequence(t, "groups entered", c.Visited(guid), armsim.TenantID, "A1", "A2")
}

func TestCustomRoleRuleRefusesLeavingTheRolesGroup(t *testing.T) {
	c := start(t, armsim.Instant())
	c.AddGroup("B", "")
	const details = "Role assignment cannot be separated from its custom role's definition assigned on " + subscription +
		". See https://aka.ms/MGCustomRoleMove for more information. Role Definition ID: " + subscription + roles + "/" + armsim.FoundingRole
	c.put(groups+"/B"+subscription, "").refused(400, "BadRequest", moveFailed).has("error.details", details)
	c.delete(groupA1+subscription).refused(400, "BadRequest", moveFailed).has("error.details", details)
	c.patch(groupA1, `{"parentGroupId":"`+groups+`/B"}`).refused(400, "BadRequest", moveFailed)
	sequence(t, "groups entered", c.Visited(guid))
	equal(t, "the parent of A1", c.ParentOf("A1"), "A")

	c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	c.AddRoleAssignment(armsim.RoleAssignment{Scope: resourceGroup, RoleID: armsim.FoundingRole, PrincipalID: armsim.PrincipalID})
	c.put(groups+"/B"+subscription, "").refused(400, "BadRequest", moveFailed)
	c.Adjust(func(b *armsim.Behaviour) { b.NestedRoleAssignmentsDoNotBlock = true })
	c.put(groups+"/B"+subscription, "").is(200)
}

func TestCustomRoleRuleHasTheDocumentedWaysOut(t *testing.T) {
	for name, wayOut := range map[string]func(client){
		"drop the role assignment": func(c client) { c.delete(subscription + roleAssignments + "/" + armsim.FoundingRoleAssignment).is(200) },
		"add the subscription":     func(c client) { c.put(groupA+roles+"/"+armsim.FoundingRole, role("r", groupA, subscription)).is(201) },
		"raise the role":           func(c client) { c.put(root+roles+"/"+armsim.FoundingRole, role("r", root)).is(201) },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Instant())
			c.AddGroup("B", "")
			wayOut(c)
			c.put(groups+"/B"+subscription, "").is(200)
		})
	}
}

func TestAMoveNeedsRightsOverRoleAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	contributor := c.holding(armsim.ContributorRole, root)
	contributor.put(groupA2+subscription, "").refused(400, "BadRequest", lacksRoleAssignmentRights).has("error.details", "Subscription ID: '"+subscription+"'")
	contributor.delete(groupA1+subscription).refused(400, "BadRequest", lacksRoleAssignmentRights)

	// Rights that are only inherited from the old parent must exist at the target too.
	inheritor := c.holding(armsim.OwnerRole, groupA1).alsoHolding(armsim.ContributorRole, groupA2)
	inheritor.put(groupA2+subscription, "").refused(400, "BadRequest", lacksRoleAssignmentRights)
	sequence(t, "groups entered", c.Visited(guid))
	inheritor.alsoHolding(armsim.OwnerRole, groupA2).put(groupA2+subscription, "").is(200)
}

func TestAMoveNeedsWriteOnBothParentsExceptTheRoot(t *testing.T) {
	c := start(t, armsim.Instant())
	c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	owner := func(writable ...string) client {
		return c.holding(armsim.OwnerRole, subscription).alsoHolding(armsim.ManagementGroupContributorRole, writable...)
	}
	owner(groupA1).put(groupA2+subscription, "").refused(400, "BadRequest", lacksGroupWrite)
	owner(groupA2).put(groupA2+subscription, "").refused(400, "BadRequest", lacksGroupWrite)
	owner(groupA1, groupA2).put(groupA2+subscription, "").is(200)
	owner(groupA2).delete(groupA2 + subscription).is(200)
	c.Adjust(func(b *armsim.Behaviour) { b.GroupWriteRefusalIs403 = true })
	owner().put(groupA2+subscription, "").refused(403, "AuthorizationFailed", lacksGroupWrite)
	sequence(t, "groups entered", c.Visited(guid), "A2", armsim.TenantID)
}

func TestOverlappingMovesOfOneSubscriptionConflict(t *testing.T) {
	c := start(t, armsim.Behaviour{Latency: 100 * time.Millisecond})
	// A busy machine can keep two requests apart, so they are sent until they meet.
	for range 50 {
		c.Place(guid, "A")
		var first, second int
		var both sync.WaitGroup
		both.Go(func() { first = c.put(groupA1+subscription, "").status })
		both.Go(func() { second = c.put(groupA2+subscription, "").status })
		both.Wait()
		if winner, conflicted := map[[2]int]string{{200, 409}: "A1", {409, 200}: "A2"}[[2]int{first, second}]; conflicted {
			equal(t, "parent", c.ParentOf(guid), winner)
			return
		}
	}
	t.Error("no pair of moves conflicted")
}

func TestANewSubscriptionIsUnknownForAWhile(t *testing.T) {
	c := start(t, armsim.Instant())
	c.HideSubscription(guid, time.Hour)
	c.put(groupA2+subscription, "").refused(404, "SubscriptionNotFound", "The subscription '"+guid+"' could not be found.")
	sequence(t, "reads", c.statuses(subscription, 2), 404, 404)
	c.HideSubscription(guid, time.Nanosecond)
	c.get(subscription).is(200)
	c.RemoveSubscription(guid)
	c.get(subscription+roleAssignments).refused(404, "SubscriptionNotFound")
	equal(t, "role assignments left", len(c.RoleAssignments()), 0)
}

func TestADisabledSubscriptionIsReadOnly(t *testing.T) {
	c := start(t, armsim.Instant())
	c.SetSubscriptionState(guid, "Disabled")
	c.get(groupA1+subscription).is(200).has("properties.state", "Disabled")
	c.put(subscription+roleAssignments+"/"+numbered(1), roleAssignment(armsim.ReaderRole, armsim.PrincipalID)).refused(409, "ReadOnlyDisabledSubscription")
	c.put(groupA+roles+"/"+numbered(2), role("r", groupA, subscription)).refused(409, "ReadOnlyDisabledSubscription")
	c.delete(subscription + roleAssignments + "/" + armsim.FoundingRoleAssignment).is(200)
}
