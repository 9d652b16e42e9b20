package authorization

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// roleIDSeenFrom spells a role's ID as Azure does for a request at the scope.
func roleIDSeenFrom(at arm.Scope, guid string) string {
	id := arm.AuthorizationPath + "/roleDefinitions/" + guid
	if at.Subscription != "" {
		return at.Node() + id
	}
	return id
}

const roleActions = "Microsoft.Authorization/roleDefinitions"

type roleBody = arm.Resource[roleProperties]

type roleProperties struct {
	RoleName         string       `json:"roleName"`
	Type             string       `json:"type"`
	Description      arm.Nullable `json:"description"`
	AssignableScopes []string     `json:"assignableScopes"`
	Permissions      []Permission `json:"permissions"`
	auditProperties
}

func (r *Role) kind() string {
	if r.BuiltIn {
		return "BuiltInRole"
	}
	return "CustomRole"
}

func (c *call) renderRole(r *Role) roleBody {
	return roleBody{ID: roleIDSeenFrom(c.Scope, r.ID), Type: roleActions, Name: r.ID,
		Properties: roleProperties{r.Name, r.kind(), arm.Nullable(r.Description), r.AssignableScopes, r.Permissions, r.audit.render()}}
}

func roleNotFound(status int, guid string) *arm.Reply {
	return arm.Refuse(status, "RoleDefinitionDoesNotExist", "The specified role definition with ID '%s' does not exist.", guid)
}

// requireRoleReader lets anyone read at "/", where only what the caller may see is found.
func (c *call) requireRoleReader() *arm.Reply {
	if c.Scope.Key == "/" {
		return nil
	}
	return c.Require(roleActions+"/read", c.Scope)
}

// findsRole reports whether a role can be found at the request's scope. A custom role's own ID has no scope when it is
// defined at a group, and azurerm reads it by that ID, so "/" finds those that the caller may read somewhere.
func (c *call) findsRole(r *Role) bool {
	if c.Scope.Key == "/" && !r.BuiltIn {
		return slices.ContainsFunc(r.AssignableScopes, func(s string) bool { return c.May(roleActions+"/read", arm.ParseScope(s)) })
	}
	return r.assignableIn(arm.Lineage(c.Scope, c.CachedParent))
}

func (c *call) getRole() *arm.Reply {
	if refusal := c.requireRoleReader(); refusal != nil {
		return refusal
	}
	role := c.roles.Seen(c.Names["name"], c)
	if role == nil || !c.findsRole(role) {
		return roleNotFound(http.StatusNotFound, c.Names["name"])
	}
	return arm.OK(c.renderRole(role))
}

func (c *call) listRoles() *arm.Reply {
	if refusal := c.requireRoleReader(); refusal != nil {
		return refusal
	}
	condition := c.Query.Get("$filter")
	if name, is := arm.EqualsFilter(condition, "roleName"); is {
		return arm.Paged(c.Call, lists.Filter(c.roles.SeenIn(named(name), c), c.findsRole), c.renderRole)
	}
	kind, byKind := arm.EqualsFilter(condition, "type")
	if !byKind && condition != "" {
		return c.FilterNotModelled()
	}
	roles := arm.AtAndAbove(c.Call, c.roles)
	if c.Scope.Key == "/" && byKind {
		roles = append(roles, lists.Filter(c.roles.SeenIn(customRoles, c), c.findsRole)...)
	}
	listed := map[string]bool{}
	return arm.Paged(c.Call, lists.Filter(roles, func(r *Role) bool {
		again := listed[r.ID]
		listed[r.ID] = true
		return !again && (!byKind || strings.EqualFold(kind, r.kind()))
	}), c.renderRole)
}

func (c *call) putRole() *arm.Reply {
	var request struct{ Properties roleProperties }
	if refusal := cmp.Or(c.Require(roleActions+"/write", c.Scope), c.Decode(&request)); refusal != nil {
		return refusal
	}
	sent := request.Properties
	if c.Behaviour.RoleActionsRequired && slices.ContainsFunc(sent.Permissions, func(p Permission) bool { return p.Actions == nil }) {
		return arm.Undecodable("Required property 'actions' not found in JSON")
	}
	role := (&Role{
		ID: arm.Fold(c.Names["name"]), Name: sent.RoleName, Description: string(sent.Description),
		AssignableScopes: sent.AssignableScopes, Permissions: sent.Permissions,
	}).clone()
	checks := []func(*Role) *arm.Reply{c.checkRoleForm, checkRoleActions, c.checkRoleScopes, c.checkLinkedScopes, c.checkRoleName, c.checkRoleQuota}
	if existing := c.roles.Get(role.ID); existing != nil {
		role.audit = existing.audit
		checks = append(checks, func(*Role) *arm.Reply { return c.checkLinkedScopes(existing) }, c.checkRoleAssignmentsKeepTheirScope)
	}
	if refusal := arm.FirstRefusal(&role, checks...); refusal != nil {
		return refusal
	}
	role.audit = role.audit.touched(c.Caller, c.Now)
	c.roles.Put(&role, c)
	body := c.renderRole(&role)
	body.Properties.auditProperties = role.audit.asAnswered()
	return arm.Respond(http.StatusCreated, body)
}

func (c *call) checkRoleForm(r *Role) *arm.Reply {
	switch {
	case !arm.IsGUID(r.ID):
		return arm.Invalid("InvalidRoleDefinitionId", "The role definition ID '%s' is not valid.", r.ID)
	case r.Name == "" || arm.LongerThan(512, r.Name):
		return arm.Invalid("InvalidRoleDefinitionName", "The role name must have 1 to 512 characters.")
	case arm.LongerThan(2048, r.Description):
		return arm.Invalid("InvalidRoleDefinitionDescription", "The role description must not exceed 2048 characters.")
	case len(c.Body) > 1<<20:
		return arm.Invalid("InvalidRequestContent", "A role definition must not exceed 1 MB.")
	}
	return nil
}

func checkRoleActions(r *Role) *arm.Reply {
	for _, p := range r.Permissions {
		for _, action := range slices.Concat(p.Actions, p.NotActions, p.DataActions, p.NotDataActions) {
			if strings.Count(action, "*") > 1 {
				return arm.Invalid("InvalidActionOrNotAction", "'%s' contains multiple wildcards. Only one is allowed.", action)
			}
			if !strings.ContainsAny(action, "*/") {
				return arm.Invalid("InvalidActionOrNotAction", "'%s' does not match any of the actions supported by the providers.", action)
			}
		}
	}
	return nil
}

func (c *call) checkRoleScopes(r *Role) *arm.Reply {
	scopes := lists.Map(r.AssignableScopes, arm.ParseScope)
	for _, at := range scopes {
		if at.Malformed || at.Key == "/" || strings.Contains(at.Text, "*") {
			return arm.Invalid("InvalidAssignableScope", "The assignable scope '%s' is not a management group, a subscription or something in one.", at.Text)
		}
	}
	switch {
	case len(scopes) == 0 || len(scopes) > 2000:
		return arm.Invalid("InvalidAssignableScope", "A role must have 1 to 2000 assignable scopes.")
	case len(lists.Filter(scopes, func(s arm.Scope) bool { return s.Group != "" })) > 1:
		return arm.Invalid("InvalidAssignableScope", "A role can have only one management group in its assignable scopes.")
	}
	return nil
}

// checkLinkedScopes does not ask whether a management group exists, since Azure does not.
func (c *call) checkLinkedScopes(r *Role) *arm.Reply {
	if r.BuiltIn {
		return arm.Invalid("BuiltInRoleCannotBeChanged", "The built-in role '%s' cannot be changed or deleted.", r.Name)
	}
	for _, at := range lists.Map(r.AssignableScopes, arm.ParseScope) {
		judged := at
		if at.Group != "" && c.Groups.Get(at.Group) == nil {
			judged = c.Scope
		}
		if !c.May(roleActions+"/write", judged) {
			return c.LinkForbidden(roleActions+"/write", roleActions+"/write", at)
		}
		if refusal := c.RequireEnabled(at.Subscription); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (c *call) checkRoleName(r *Role) *arm.Reply {
	if slices.ContainsFunc(c.roles.In(named(r.Name)), func(other *Role) bool { return other.ID != r.ID }) {
		return arm.Refuse(http.StatusConflict, "RoleDefinitionWithSameNameExists", "A role definition cannot be updated with a name that already exists.")
	}
	return nil
}

func (c *call) checkRoleQuota(r *Role) *arm.Reply {
	if c.roles.Get(r.ID) == nil && c.roles.Count(customRoles) >= cmp.Or(c.Behaviour.Limits.CustomRoles, 5000) {
		return c.Guessed(http.StatusBadRequest, "RoleDefinitionLimitExceeded", "Role definition limit exceeded. No more role definitions can be created.")
	}
	return nil
}

func (c *call) checkRoleAssignmentsKeepTheirScope(r *Role) *arm.Reply {
	for _, assignment := range c.assignments.In(ofRole(r.ID)) {
		above := arm.Lineage(assignment.scope, c.ParentOf)
		for _, old := range c.roles.Get(r.ID).AssignableScopes {
			if slices.Contains(above, arm.ParseScope(old).Key) && !r.assignableIn(above) {
				return c.Guessed(http.StatusConflict, "RoleScopeBeingRemovedContainsAssignments",
					"Role assignments found under scope '%s' which is being removed. Removing this scope from the role will orphan these assignments. Delete these assignments before removing the scope", old)
			}
		}
	}
	return nil
}

func (c *call) deleteRole() *arm.Reply {
	if refusal := c.Require(roleActions+"/delete", c.Scope); refusal != nil {
		return refusal
	}
	role := c.roles.Get(c.Names["name"])
	if role == nil {
		return arm.Respond(http.StatusNoContent, nil)
	}
	if refusal := c.checkLinkedScopes(role); refusal != nil {
		return refusal
	}
	// A deleted role assignment goes on blocking for as long as reads of it lag.
	if c.assignments.Count(ofRole(role.ID)) > 0 || len(c.assignments.SeenIn(ofRole(role.ID), c)) > 0 {
		return c.Guessed(http.StatusConflict, "RoleDefinitionHasAssignments", "There are existing role assignments referencing role %s.", role.ID)
	}
	c.roles.Remove(role.Key(), c)
	return arm.OK(c.renderRole(role))
}
