package armsim

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var badGroupNameCharacters = regexp.MustCompile(`[^A-Za-z0-9\-_().]`)

// groupNameProblem is empty for a valid name.
func groupNameProblem(name string) string {
	const longest = 90
	if bad := badGroupNameCharacters.FindAllString(name, -1); bad != nil {
		return fmt.Sprintf("The provided management group name '%s' has these invalid characters: '%s'. The name can only be an ASCII letter, digit, -, _, (, ), .",
			name, strings.Join(bad, ""))
	}
	if name == "" || len(name) > longest || strings.ContainsAny(name[:1], "-_().") || strings.HasSuffix(name, ".") {
		return fmt.Sprintf("The provided management group name '%s' must have 1 to %d characters, start with a letter or digit, and not end in a period.", name, longest)
	}
	return ""
}

func (c *call) putGroup() *reply {
	var request struct {
		Properties struct {
			DisplayName string
			Details     struct{ Parent struct{ ID string } }
		}
	}
	if refusal := c.decode(&request); refusal != nil {
		return refusal
	}
	name, displayName, parentID := c.names["group"], request.Properties.DisplayName, request.Properties.Details.Parent.ID
	if c.groups.get(name) == nil {
		return c.createGroup(name, cmp.Or(displayName, name), parentID)
	}
	return c.updateGroup(displayName, parentID, c.behaviour.GroupUpdateIsAsync)
}

func (c *call) patchGroup() *reply {
	var request struct{ DisplayName, ParentGroupID string }
	if refusal := c.decode(&request); refusal != nil {
		return refusal
	}
	return c.updateGroup(request.DisplayName, request.ParentGroupID, false)
}

func (c *call) createGroup(name, displayName, parentID string) *reply {
	if problem := groupNameProblem(name); problem != "" {
		return invalid("BadRequest", "%s", problem)
	}
	parent, refusal := c.findParent(cmp.Or(parentID, GroupID(c.defaultGroup())))
	if refusal != nil {
		return refusal
	}
	open := (parent.parent == "" || parent.name == c.defaultGroup()) && (c.settings == nil || !c.settings.requireAuthorization)
	limit := cmp.Or(c.behaviour.Limits.Groups, 10_000)
	switch {
	case !open && !c.may(groupActions+"/write", parent.scope()):
		return c.groupWriteMissing()
	case len(c.pathTo(parent.name)) > deepestLevel:
		return tooDeep()
	case c.groups.count(everything) >= limit:
		return invalid("BadRequest", "The tenant has reached its limit of %d management groups.", limit)
	case c.behaviour.SiblingCreatesConflict && slices.ContainsFunc(c.operations.running, func(op *operation) bool { return op.parent == parent.name }):
		return refuse(http.StatusConflict, "Conflict", "Another operation is in progress under the management group '%s'.", parent.name)
	}
	return c.startOperation("create", &operation{group: name, parent: parent.name, commit: func() *reply {
		if c.groups.get(parent.name) == nil {
			return groupNotFound(parent.scope())
		}
		if repeated := c.groups.get(name); repeated != nil {
			return ok(c.renderGroup(repeated))
		}
		created := c.saveGroup(group{name: name, displayName: displayName, parent: parent.name})
		c.seedRoleAssignment(RoleAssignment{Scope: GroupID(name), RoleID: OwnerRole, PrincipalID: c.Caller, Automatic: true})
		c.denials[groupScope(name).key] = c.now.Add(c.behaviour.NewGroupAccessLag)
		return created
	}})
}

func (c *call) updateGroup(displayName, parentID string, async bool) *reply {
	at := groupScope(c.names["group"])
	if refusal := c.require(groupActions+"/write", at); refusal != nil {
		return refusal
	}
	current := c.groups.get(at.group)
	next := *current
	next.displayName = cmp.Or(displayName, current.displayName)
	change := func() *reply {
		if c.groups.get(at.group) == nil {
			return groupNotFound(at)
		}
		if next.parent != current.parent {
			if refusal := c.checkShape(at, next.parent); refusal != nil {
				return refusal
			}
		}
		return c.saveGroup(next)
	}
	if parentID != "" && parseScope(parentID).key != groupScope(current.parent).key {
		parent, refusal := c.findParent(parentID)
		if refusal == nil {
			refusal = cmp.Or(c.checkShape(at, parent.name), c.checkMove(at, current.parent, parent.name))
		}
		if refusal != nil {
			return refusal
		}
		next.parent = parent.name
	}
	switch {
	case next == *current:
		return ok(c.renderGroup(current))
	case async:
		return c.startOperation("create", &operation{group: current.name, commit: change})
	default:
		return change()
	}
}

func (c *call) findParent(id string) (*group, *reply) {
	at := parseScope(id)
	if at.group == "" {
		return nil, invalid("BadRequest", "The parent '%s' is not the ID of a management group.", id)
	}
	parent := c.groups.get(at.group)
	if parent == nil || c.groupIsTooNew(at) {
		return nil, c.groupWriteMissing()
	}
	return parent, nil
}

// checkShape refuses a new parent that would leave the hierarchy no tree, or too deep.
func (c *call) checkShape(moved scope, parent string) *reply {
	g, path := c.groups.get(moved.group), c.pathTo(parent)
	switch {
	case len(path) == 0:
		return groupNotFound(groupScope(parent))
	case g.parent == "":
		return invalid("BadRequest", "The root management group cannot be moved.")
	case slices.Contains(path, g):
		return invalid("BadRequest", "The management group '%s' cannot be moved under itself or one of its descendants.", g.name)
	case len(path)-1+c.height(g) > deepestLevel:
		return tooDeep()
	}
	return nil
}

func tooDeep() *reply {
	return invalid("BadRequest", "A management group hierarchy can have at most %d levels below the root.", deepestLevel)
}

func (c *call) saveGroup(g group) *reply {
	if before := c.parentOf(g.scope().key); before != g.parent {
		c.noteChange(g.scope().key, before)
	}
	g.version, g.updated, g.updatedBy = g.version+1, c.now, c.Caller
	c.groups.put(&g, c)
	return ok(c.renderGroup(&g))
}

func (c *call) deleteGroup() *reply {
	at := groupScope(c.names["group"])
	if refusal := c.require(groupActions+"/delete", at); refusal != nil {
		return refusal
	}
	g := c.groups.get(at.group)
	if g.parent == "" {
		return invalid("BadRequest", "The root management group cannot be deleted.")
	}
	checkEmpty := func() *reply {
		if c.childCount(g) > 0 {
			return invalid("BadRequest", "The management group '%s' cannot be deleted because it has children.", g.name)
		}
		return nil
	}
	if refusal := checkEmpty(); refusal != nil && !c.behaviour.NonEmptyDeleteFailsLate {
		return refusal
	}
	return c.startOperation("delete", &operation{group: g.name, commit: func() *reply {
		if refusal := checkEmpty(); refusal != nil {
			return refusal
		}
		c.removeGroup(g, c)
		return ok(nil)
	}})
}
