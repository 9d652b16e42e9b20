package rbac

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// setKey is equal for two lists that hold the same members, in any order and however often.
func setKey[T any](members []T, key func(T) string) string {
	keys := make([]string, len(members))
	for i, member := range members {
		keys[i] = key(member)
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\n")
}

func actionKey(action string) string { return strings.ToLower(strings.TrimSpace(action)) }

// permissionKey leaves out the condition, which the resource does not manage. It is "" for an empty block.
func permissionKey(p roles.Permission) string {
	var key strings.Builder
	for i, actions := range actionLists(&p) {
		if len(*actions) > 0 {
			key.WriteString("|" + actionAttributes[i] + "\n" + setKey(*actions, actionKey) + "\n")
		}
	}
	return key.String()
}

func samePermissions(a, b []roles.Permission) bool {
	key := func(blocks []roles.Permission) string {
		return strings.TrimSpace(setKey(blocks, permissionKey))
	}
	return key(a) == key(b)
}

func sameScopes(a, b []string) bool {
	return setKey(parseScopes(a), resourceid.ID.Key) == setKey(parseScopes(b), resourceid.ID.Key)
}

// sameContent compares everything that the resource manages.
func sameContent(a, b roles.Definition) bool {
	return a.Name == b.Name && a.Description == b.Description &&
		sameScopes(a.AssignableScopes, b.AssignableScopes) && samePermissions(a.Permissions, b.Permissions)
}

// withConditions carries over the conditions that existing blocks were given elsewhere, since a PUT without them would
// widen the role. It reports false if one has no block to go to.
func withConditions(wanted, existing []roles.Permission) ([]roles.Permission, bool) {
	if !slices.ContainsFunc(existing, func(p roles.Permission) bool { return p.Condition != "" }) {
		return wanted, true
	}
	if samePermissions(wanted, existing) {
		return existing, true
	}
	if len(wanted) != 1 || len(existing) != 1 {
		return nil, false
	}
	block := wanted[0]
	block.Condition, block.ConditionVersion = existing[0].Condition, existing[0].ConditionVersion
	return []roles.Permission{block}, true
}
