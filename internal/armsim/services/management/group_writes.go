package management

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

func (c *call) putGroup() *arm.Reply {
	var request struct {
		Properties struct {
			DisplayName string
			Details     struct{ Parent struct{ ID string } }
		}
	}
	if refusal := c.Decode(&request); refusal != nil {
		return refusal
	}
	name, displayName, parentID := c.Names["group"], request.Properties.DisplayName, request.Properties.Details.Parent.ID
	if c.Groups.Get(name) == nil {
		return c.createGroup(name, cmp.Or(displayName, name), parentID)
	}
	return c.updateGroup(displayName, parentID, c.Behaviour.GroupUpdateIsAsync)
}

func (c *call) patchGroup() *arm.Reply {
	var request struct{ DisplayName, ParentGroupID string }
	if refusal := c.Decode(&request); refusal != nil {
		return refusal
	}
	return c.updateGroup(request.DisplayName, request.ParentGroupID, false)
}

func (c *call) createGroup(name, displayName, parentID string) *arm.Reply {
	if problem := arm.GroupNameProblem(name); problem != "" {
		return arm.Invalid("BadRequest", "%s", problem)
	}
	parent, refusal := c.findParent(cmp.Or(parentID, arm.GroupID(c.DefaultGroup())))
	if refusal != nil {
		return refusal
	}
	open := (parent.Parent == "" || parent.Name == c.DefaultGroup()) && !c.CurrentSettings().RequireAuthorization
	limit := cmp.Or(c.Behaviour.Limits.Groups, 10_000)
	switch {
	case !open && !c.May(arm.GroupActions+"/write", parent.Scope()):
		return c.groupWriteMissing()
	case len(c.PathTo(parent.Name)) > arm.DeepestLevel:
		return tooDeep()
	case c.Groups.Count(arm.Everything) >= limit:
		return arm.Invalid("BadRequest", "The tenant has reached its limit of %d management groups.", limit)
	case c.Behaviour.SiblingCreatesConflict && slices.ContainsFunc(c.operations.running, func(op *operation) bool { return op.parent == parent.Name }):
		return arm.Refuse(http.StatusConflict, "Conflict", "Another operation is in progress under the management group '%s'.", parent.Name)
	}
	return c.startOperation("create", &operation{group: name, parent: parent.Name, commit: func() *arm.Reply {
		if c.Groups.Get(parent.Name) == nil {
			return arm.GroupNotFound(parent.Scope())
		}
		if repeated := c.Groups.Get(name); repeated != nil {
			return arm.OK(c.renderGroup(repeated))
		}
		created := c.saveGroup(arm.Group{Name: name, DisplayName: displayName, Parent: parent.Name})
		c.GroupCreated(arm.GroupScope(name))
		c.UnknownUntil[arm.GroupScope(name).Key] = c.Now.Add(c.Behaviour.NewGroupAccessLag)
		return created
	}})
}

func (c *call) updateGroup(displayName, parentID string, async bool) *arm.Reply {
	at := arm.GroupScope(c.Names["group"])
	if refusal := c.Require(arm.GroupActions+"/write", at); refusal != nil {
		return refusal
	}
	current := c.Groups.Get(at.Group)
	next := *current
	next.DisplayName = cmp.Or(displayName, current.DisplayName)
	change := func() *arm.Reply {
		if c.Groups.Get(at.Group) == nil {
			return arm.GroupNotFound(at)
		}
		if next.Parent != current.Parent {
			if refusal := c.checkShape(at, next.Parent); refusal != nil {
				return refusal
			}
		}
		return c.saveGroup(next)
	}
	if parentID != "" && arm.ParseScope(parentID).Key != arm.GroupScope(current.Parent).Key {
		parent, refusal := c.findParent(parentID)
		if refusal == nil {
			refusal = cmp.Or(c.checkShape(at, parent.Name), c.checkMove(at, current.Parent, parent.Name))
		}
		if refusal != nil {
			return refusal
		}
		next.Parent = parent.Name
	}
	switch {
	case next == *current:
		return arm.OK(c.renderGroup(current))
	case async:
		return c.startOperation("create", &operation{group: current.Name, commit: change})
	default:
		return change()
	}
}

func (c *call) findParent(id string) (*arm.Group, *arm.Reply) {
	at := arm.ParseScope(id)
	if at.Group == "" {
		return nil, arm.Invalid("BadRequest", "The parent '%s' is not the ID of a management group.", id)
	}
	parent := c.Groups.Get(at.Group)
	if parent == nil || c.GroupIsTooNew(at) {
		return nil, c.groupWriteMissing()
	}
	return parent, nil
}

// checkShape refuses a new parent that would leave the hierarchy no tree, or too deep.
func (c *call) checkShape(moved arm.Scope, parent string) *arm.Reply {
	g, path := c.Groups.Get(moved.Group), c.PathTo(parent)
	switch {
	case len(path) == 0:
		return arm.GroupNotFound(arm.GroupScope(parent))
	case g.Parent == "":
		return arm.Invalid("BadRequest", "The root management group cannot be moved.")
	case slices.Contains(path, g):
		return arm.Invalid("BadRequest", "The management group '%s' cannot be moved under itself or one of its descendants.", g.Name)
	case len(path)-1+c.Height(g) > arm.DeepestLevel:
		return tooDeep()
	}
	return nil
}

func tooDeep() *arm.Reply {
	return arm.Invalid("BadRequest", "A management group hierarchy can have at most %d levels below the root.", arm.DeepestLevel)
}

func (c *call) saveGroup(g arm.Group) *arm.Reply {
	if before := c.ParentOf(g.Scope().Key); before != g.Parent {
		c.NoteChange(g.Scope().Key, before)
	}
	g.Version, g.Updated, g.UpdatedBy = g.Version+1, c.Now, c.Caller
	c.Groups.Put(&g, c)
	return arm.OK(c.renderGroup(&g))
}

func (c *call) deleteGroup() *arm.Reply {
	at := arm.GroupScope(c.Names["group"])
	if refusal := c.Require(arm.GroupActions+"/delete", at); refusal != nil {
		return refusal
	}
	g := c.Groups.Get(at.Group)
	if g.Parent == "" {
		return arm.Invalid("BadRequest", "The root management group cannot be deleted.")
	}
	if c.Behaviour.DefaultGroupDeleteRefused && g.Name == c.DefaultGroup() {
		return arm.Invalid("BadRequest", "The management group '%s' cannot be deleted because it is the default management group.", g.Name)
	}
	checkEmpty := func() *arm.Reply {
		if c.ChildCount(g) > 0 {
			return arm.Invalid("BadRequest", "The management group '%s' cannot be deleted because it has children.", g.Name)
		}
		return nil
	}
	if refusal := checkEmpty(); refusal != nil && !c.Behaviour.NonEmptyDeleteFailsLate {
		return refusal
	}
	return c.startOperation("delete", &operation{group: g.Name, commit: func() *arm.Reply {
		if refusal := checkEmpty(); refusal != nil {
			return refusal
		}
		c.RemoveGroup(g, c)
		return arm.OK(nil)
	}})
}
