package armsim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestEveryKindOfObjectLagsAndFlapsBothWays(t *testing.T) {
	for name, object := range map[string]struct{ path, body string }{
		"role assignment":   {subscription + roleAssignments + "/" + numbered(1), roleAssignment(armsim.ReaderRole, armsim.PrincipalID)},
		"role":              {groupA + roles + "/" + numbered(1), role("r", groupA)},
		"policy definition": {groupA + definitions + "/d", definition("")},
		"policy set":        {groupA + sets + "/s", set(reference(armsim.VersionedPolicy, ""), "")},
		"policy assignment": {groupA + assignments + "/a", assignment(armsim.BaselineSet, "")},
		"lock":              {someLock, lock("ReadOnly", "")},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Behaviour{ReadLag: time.Hour, FlappingReads: true})
			c.put(object.path, object.body).is(201)
			sequence(t, "reads after the create", c.uncached().statuses(object.path, 4), 200, 404, 200, 404)
			c.delete(object.path).is(200)
			sequence(t, "reads after the delete", c.statuses(object.path, 4), 200, 404, 200, 404)
			c.Settle()
			sequence(t, "reads after the lag", c.statuses(object.path, 2), 404, 404)
		})
	}
}

func TestAGroupLagsAsForbidden(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.put(groups+"/new", "{}").is(202)
	sequence(t, "reads after the create", c.statuses(groups+"/new", 2), 403, 403)
	c.delete(groups + "/new").is(202)
	sequence(t, "reads after the delete", c.statuses(groups+"/new", 2), 200, 200)
	c.Settle()
	c.get(groups + "/new").is(403)
}

func TestAStaleListingShowsASubscriptionAtItsOldPlace(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.put(groupA2+subscription, "").is(200)
	equal(t, "the true parent", c.ParentOf(guid), "A2")
	c.get(groupA+"/descendants").has("value.*.properties.parent.id", list(groupA, groupA, groupA1))
	c.Settle()
	c.get(groupA+"/descendants").has("value.*.properties.parent.id", list(groupA, groupA, groupA2))
}

func TestNoCacheHelpsOnlyWhereItIsDefined(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.put(groupA2+subscription, "").is(200)
	c.get(groupA2 + subscription).is(404)
	c.uncached().get(groupA2 + subscription).is(200)
	c.uncached().get(groupA2+"?$expand=children").has("properties.children.*.name", guid)
	c.uncached().get(groupA2+"/subscriptions").has("value", "[]")
	c.uncached().get(groupA2+"/descendants").has("value", "[]")
	c.Adjust(func(b *armsim.Behaviour) { b.StaleDespiteNoCache = true })
	c.uncached().get(groupA2 + subscription).is(404)
}

func TestNoNumberOfReadsEndsALag(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.creating(someDefinition, definition(""))
	sequence(t, "statuses seen", slices.Compact(c.statuses(someDefinition, 50)), 404)
}

func TestEveryLagEndsByTheClock(t *testing.T) {
	const over = time.Nanosecond
	c := start(t, armsim.Behaviour{ReadLag: over, ListingCacheTime: over, NewGroupAccessLag: over, NewIdentityLag: over})
	c.put(groups+"/new", "{}").is(202)
	c.get(groups + "/new").is(200)
	c.get(groups).hasText(`"new"`)
	principal := c.put(someAssignment, withIdentity(assignment(armsim.BaselineSet, ""), `{"type":"SystemAssigned"}`)).at("identity.principalId")
	c.put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.ReaderRole, principal)).is(201)
}

func TestACachedListingMissesChangesMadeOutOfBand(t *testing.T) {
	c := start(t, armsim.Behaviour{ListingCacheTime: time.Hour})
	c.creating(groupA+definitions+"/deleted", definition("")).creating(groupA+definitions+"/edited", definition(`"description":"old"`))
	c.Settle()
	c.RemovePolicy(groupA + definitions + "/deleted")
	must(t, c.EditPolicy(groupA+definitions+"/edited", `"new"`, "properties", "description"))
	must(t, c.PutPolicy(groupA+definitions+"/made", definition("")))
	c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)

	const listing = groupA + definitions + "?$filter=atExactScope()"
	c.get(listing).has("value.*.name", "deleted,edited").has("value.1.properties.description", "old")
	c.uncached().get(listing).has("value.*.name", "edited,made").has("value.0.properties.description", "new")
	c.get(subscription+roleAssignments).has("value.*.properties.scope", list(root, subscription))
	c.uncached().get(subscription+roleAssignments).has("value.*.properties.scope", root)
	c.get(groupA + definitions + "/deleted").is(404)
}

func TestLagCanEndEarly(t *testing.T) {
	for name, end := range map[string]func(client){
		"on Settle":       func(c client) { c.Settle() },
		"with its window": func(c client) { c.Adjust(func(b *armsim.Behaviour) { b.ReadLag = time.Nanosecond }) },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Behaviour{ReadLag: time.Hour})
			c.put(groups+"/new", "{}").is(202)
			c.get(groups + "/new").is(403)
			end(c)
			c.get(groups + "/new").is(200)
		})
	}
}

func TestRandomStalenessAppliesWithinTheLag(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour, RandomFaults: armsim.RandomFaults{StaleRead: 0.5}})
	c.put(groupA2+subscription, "").is(200)
	sequence(t, "statuses seen", slices.Compact(slices.Sorted(slices.Values(c.statuses(groupA2+subscription, 20)))), 200, 404)
	c.Settle()
	sequence(t, "statuses seen later", slices.Compact(c.statuses(groupA2+subscription, 20)), 200)
}

func TestANewGroupDeniesWhatIsDoneInIt(t *testing.T) {
	c := start(t, armsim.Behaviour{NewGroupAccessLag: time.Hour})
	c.put(groups+"/new", "{}").is(202)
	c.withNewToken().uncached().get(groups+"/new").refused(403, "AuthorizationFailed")
	c.put(groups+"/new"+definitions+"/d", definition("")).refused(403, "AuthorizationFailed")
	c.put(groups+"/child", under(groups+"/new")).refused(400, "BadRequest", lacksGroupWrite)
	c.Settle()
	c.put(groups+"/child", under(groups+"/new")).is(202)
}

func TestAnOldTokenKeepsTheOldHierarchy(t *testing.T) {
	c := start(t, armsim.Behaviour{HierarchyCacheTime: time.Hour})
	c.put(groupA2+definitions+"/d", definition("")).is(201)
	c.put(groupA2+roles+"/"+numbered(1), role("r", groupA2)).is(201)
	c.put(groups+"/new", "{}").is(202)
	c.put(groupA2+subscription, "").is(200)

	assign, referToIt := assignment(groupA2+definitions+"/d", ""), set(reference(groupA2+definitions+"/d", ""), "")
	c.get(groups + "/new").is(403)
	c.get(subscription + roles + "/" + numbered(1)).is(404)
	c.put(subscription+assignments+"/a", assign).refused(400, "InvalidCreatePolicyAssignmentRequest", "allow up to 30 minutes")
	c.put(subscription+sets+"/s", referToIt).refused(400, "InvalidCreatePolicySetDefinitionRequest", "are invalid: 'd'.")
	c = c.withNewToken()
	c.put(subscription+sets+"/s", referToIt).is(201)
	c.get(groups + "/new").is(200)
	c.get(subscription + roles + "/" + numbered(1)).is(200)
	c.put(subscription+assignments+"/a", assign).is(201)
}

func TestADeletedRoleAssignmentBlocksItsRoleWhileItLags(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.delete(subscription + roleAssignments + "/" + armsim.FoundingRoleAssignment).is(200)
	c.delete(groupA+roles+"/"+armsim.FoundingRole).refused(409, "RoleDefinitionHasAssignments")
	c.Settle()
	c.delete(groupA + roles + "/" + armsim.FoundingRole).is(200)
}
