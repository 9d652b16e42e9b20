package armsim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const someLock = resourceGroup + locks + "/keep"

func lock(level, more string) string { return withProperties(`"level":"`+level+`"`, more) }

func TestALockChangesInPlace(t *testing.T) {
	c := start(t, armsim.Instant())
	c.get(someLock).refused(404, "LockNotFound")
	c.put(someLock, lock("ReadOnly", `"notes":"Audit","owners":[{"applicationId":"app"}]`)).is(201).
		has("id", someLock).has("type", "Microsoft.Authorization/locks").has("properties.owners.0.applicationId", "app").has("properties.scope", absent)
	sequence(t, "locks", c.Locks(), armsim.ManagementLock{Scope: resourceGroup, Name: "keep", Level: "ReadOnly", Notes: "Audit"})

	c.put(strings.ToLower(someLock), lock("CanNotDelete", "")).is(200).has("id", someLock)
	c.get(someLock).has("properties", `{"level":"CanNotDelete"}`)
	c.delete(someLock).is(200)
	c.delete(someLock).is(204)
	sequence(t, "locks left", c.Locks())
}

func TestRefusedLocks(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(groupA+locks+"/l", lock("ReadOnly", "")).refused(400, "InvalidLockScope")
	c.put(someLock, lock("NotSpecified", "")).refused(400, "InvalidLockLevel")
	c.put(someLock+strings.Repeat("x", 260), lock("ReadOnly", "")).refused(400, "InvalidLockName")
	c.put(someLock, lock("ReadOnly", `"notes":"`+strings.Repeat("x", 513)+`"`)).refused(400, "InvalidLockNotes")
	c.holding(armsim.ContributorRole, root).put(someLock, lock("ReadOnly", "")).refused(403, "AuthorizationFailed")
	sequence(t, "locks", c.Locks())
}

func TestLocksAreListedAtAndBelowAScopeAndGoWithIt(t *testing.T) {
	c := start(t, armsim.Instant())
	outer := c.AddLock(armsim.ManagementLock{Scope: subscription, Name: "outer"})
	inner := c.AddLock(armsim.ManagementLock{Scope: resourceGroup, Name: "inner"})
	c.get(subscription+locks).has("value.*.id", list(outer.ID(), inner.ID()))
	c.get(resourceGroup+locks).has("value.*.name", "inner")
	c.RemoveScope(resourceGroup)
	c.get(someLock).refused(404, "ResourceGroupNotFound")
	sequence(t, "locks", c.Locks(), outer)
	c.RemoveLock(strings.ToUpper(outer.ID()))
	sequence(t, "locks left", c.Locks())
}

func TestALockStopsDeletesAtAndBelowItsScope(t *testing.T) {
	c := start(t, armsim.Instant())
	const vault = resourceGroup + "/providers/Microsoft.KeyVault/vaults/v"
	c.Lock(resourceGroup)
	for n, scope := range []string{resourceGroup, vault, resourceGroup + "2", subscription} {
		c.put(roleAssignmentAt(scope, n), readerRoleAssignment).is(201)
	}
	c.put(vault+assignments+"/a", assignment(armsim.BaselineSet, "")).is(201)
	c.get(subscription+locks).has("value.*.id", resourceGroup+locks+"/"+armsim.LockName).has("value.0.properties.level", "CanNotDelete")

	c.delete(roleAssignmentAt(resourceGroup, 0)).refused(409, "ScopeLocked", resourceGroup)
	c.delete(roleAssignmentAt(vault, 1)).refused(409, "ScopeLocked")
	c.delete(vault+assignments+"/a").refused(409, "ScopeLocked")
	c.delete(roleAssignmentAt(resourceGroup+"2", 2)).is(200)
	c.delete(roleAssignmentAt(subscription, 3)).is(200)
	c.Unlock(resourceGroup)
	c.delete(roleAssignmentAt(vault, 1)).is(200)
}

func TestAReadOnlyLockStopsWritesToo(t *testing.T) {
	c := start(t, armsim.Instant())
	c.creating(roleAssignmentAt(resourceGroup, 1), readerRoleAssignment).creating(someLock, lock("ReadOnly", ""))
	c.put(roleAssignmentAt(resourceGroup, 2), roleAssignment(armsim.OwnerRole, armsim.PrincipalID)).
		refused(409, "ScopeLocked", "cannot perform write operation because following scope(s) are locked: '"+resourceGroup+"'.")
	c.put(resourceGroup+assignments+"/a", assignment(armsim.BaselineSet, "")).refused(409, "ScopeLocked")
	c.delete(roleAssignmentAt(resourceGroup, 1)).refused(409, "ScopeLocked", "cannot perform delete operation")
	c.get(roleAssignmentAt(resourceGroup, 1)).is(200)
	c.put(resourceGroup+locks+"/another", lock("CanNotDelete", "")).is(201)
}

func TestALockBlocksFromItsCreationUntilItsDeletionHasSpread(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.creating(roleAssignmentAt(resourceGroup, 1), readerRoleAssignment).creating(someLock, lock("CanNotDelete", ""))
	c.get(someLock).refused(404, "LockNotFound")
	c.delete(roleAssignmentAt(resourceGroup, 1)).refused(409, "ScopeLocked")
	c.delete(someLock).is(200)
	c.delete(roleAssignmentAt(resourceGroup, 1)).refused(409, "ScopeLocked")
	c.Settle()
	c.delete(roleAssignmentAt(resourceGroup, 1)).is(200)
}

func TestAStateBringsItsLocksAfterWhatTheyWouldStop(t *testing.T) {
	c := start(t, armsim.Instant())
	locked := "/subscriptions/" + numbered(1)
	must(t, c.SeedEstate(state(
		managed("management_lock", `"name":"l","scope":"`+locked+`","lock_level":"ReadOnly","notes":"Audit"`),
		managed("subscription_policy_assignment", `"id":"`+locked+assignments+`/a","policy_definition_id":"`+armsim.BaselineSet+`"`),
	)))
	c.get(locked+locks+"/l").has("properties", `{"level":"ReadOnly","notes":"Audit"}`)
	c.get(locked + assignments + "/a").is(200)
}
