package armsim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

const roleActions = "Microsoft.Authorization/roleDefinitions"

type roleBody = resourceBody[roleProperties]

type roleProperties struct {
	RoleName         string       `json:"roleName"`
	Type             string       `json:"type"`
	Description      nullable     `json:"description"`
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
	return roleBody{roleIDSeenFrom(c.scope, r.ID), roleActions, r.ID,
		roleProperties{r.Name, r.kind(), nullable(r.Description), r.AssignableScopes, r.Permissions, r.audit.render()}}
}

func roleNotFound(status int, guid string) *reply {
	return refuse(status, "RoleDefinitionDoesNotExist", "The specified role definition with ID '%s' does not exist.", guid)
}

// requireRoleReader lets anyone read at "/", where only what the caller may see is found.
func (c *call) requireRoleReader() *reply {
	if c.scope.key == "/" {
		return nil
	}
	return c.require(roleActions+"/read", c.scope)
}

// findsRole reports whether a role can be found at the request's scope. A custom role's own ID has no scope when it is
// defined at a group, and azurerm reads it by that ID, so "/" finds those that the caller may read somewhere.
func (c *call) findsRole(r *Role) bool {
	if c.scope.key == "/" && !r.BuiltIn {
		return slices.ContainsFunc(r.AssignableScopes, func(s string) bool { return c.may(roleActions+"/read", parseScope(s)) })
	}
	return r.assignableIn(lineage(c.scope, c.cachedParent))
}

func (c *call) getRole() *reply {
	if refusal := c.requireRoleReader(); refusal != nil {
		return refusal
	}
	role := c.roles.seen(c.names["name"], c)
	if role == nil || !c.findsRole(role) {
		return roleNotFound(http.StatusNotFound, c.names["name"])
	}
	return ok(c.renderRole(role))
}

func (c *call) listRoles() *reply {
	if refusal := c.requireRoleReader(); refusal != nil {
		return refusal
	}
	condition := c.Query.Get("$filter")
	if name, is := equalsFilter(condition, "roleName"); is {
		return paged(c, filter(c.roles.seenIn(named(name), c), c.findsRole), c.renderRole)
	}
	kind, byKind := equalsFilter(condition, "type")
	if !byKind && condition != "" {
		return c.filterNotModelled()
	}
	roles := atAndAbove(c, c.roles)
	if c.scope.key == "/" && byKind {
		roles = append(roles, filter(c.roles.seenIn(customRoles, c), c.findsRole)...)
	}
	listed := map[string]bool{}
	return paged(c, filter(roles, func(r *Role) bool {
		again := listed[r.ID]
		listed[r.ID] = true
		return !again && (!byKind || strings.EqualFold(kind, r.kind()))
	}), c.renderRole)
}

func (c *call) putRole() *reply {
	var request struct{ Properties roleProperties }
	if refusal := cmp.Or(c.require(roleActions+"/write", c.scope), c.decode(&request)); refusal != nil {
		return refusal
	}
	sent := request.Properties
	if c.behaviour.RoleActionsRequired && slices.ContainsFunc(sent.Permissions, func(p Permission) bool { return p.Actions == nil }) {
		return undecodable("Required property 'actions' not found in JSON")
	}
	role := (&Role{
		ID: fold(c.names["name"]), Name: sent.RoleName, Description: string(sent.Description),
		AssignableScopes: sent.AssignableScopes, Permissions: sent.Permissions,
	}).clone()
	checks := []func(*Role) *reply{c.checkRoleForm, checkRoleActions, c.checkRoleScopes, c.checkLinkedScopes, c.checkRoleName, c.checkRoleQuota}
	if existing := c.roles.get(role.ID); existing != nil {
		role.audit = existing.audit
		checks = append(checks, func(*Role) *reply { return c.checkLinkedScopes(existing) }, c.checkRoleAssignmentsKeepTheirScope)
	}
	if refusal := firstRefusal(&role, checks...); refusal != nil {
		return refusal
	}
	role.audit = role.audit.touched(c.Caller, c.now)
	c.roles.put(&role, c)
	body := c.renderRole(&role)
	body.Properties.auditProperties = role.audit.asAnswered()
	return respond(http.StatusCreated, body)
}

func (c *call) checkRoleForm(r *Role) *reply {
	switch {
	case !isGUID(r.ID):
		return invalid("InvalidRoleDefinitionId", "The role definition ID '%s' is not valid.", r.ID)
	case r.Name == "" || longerThan(512, r.Name):
		return invalid("InvalidRoleDefinitionName", "The role name must have 1 to 512 characters.")
	case longerThan(2048, r.Description):
		return invalid("InvalidRoleDefinitionDescription", "The role description must not exceed 2048 characters.")
	case len(c.Body) > 1<<20:
		return invalid("InvalidRequestContent", "A role definition must not exceed 1 MB.")
	}
	return nil
}

func checkRoleActions(r *Role) *reply {
	for _, p := range r.Permissions {
		for _, action := range slices.Concat(p.Actions, p.NotActions, p.DataActions, p.NotDataActions) {
			if strings.Count(action, "*") > 1 {
				return invalid("InvalidActionOrNotAction", "'%s' contains multiple wildcards. Only one is allowed.", action)
			}
			if !strings.ContainsAny(action, "*/") {
				return invalid("InvalidActionOrNotAction", "'%s' does not match any of the actions supported by the providers.", action)
			}
		}
	}
	return nil
}

func (c *call) checkRoleScopes(r *Role) *reply {
	scopes := mapped(r.AssignableScopes, parseScope)
	for _, at := range scopes {
		if at.malformed || at.node() == "/" || strings.Contains(at.text, "*") {
			return invalid("InvalidAssignableScope", "The assignable scope '%s' is not a management group, a subscription or something in one.", at.text)
		}
	}
	switch {
	case len(scopes) == 0 || len(scopes) > 2000:
		return invalid("InvalidAssignableScope", "A role must have 1 to 2000 assignable scopes.")
	case len(filter(scopes, func(s scope) bool { return s.group != "" })) > 1:
		return invalid("InvalidAssignableScope", "A role can have only one management group in its assignable scopes.")
	}
	return nil
}

// checkLinkedScopes does not ask whether a management group exists, since Azure does not.
func (c *call) checkLinkedScopes(r *Role) *reply {
	if r.BuiltIn {
		return invalid("BuiltInRoleCannotBeChanged", "The built-in role '%s' cannot be changed or deleted.", r.Name)
	}
	for _, at := range mapped(r.AssignableScopes, parseScope) {
		judged := at
		if at.group != "" && c.groups.get(at.group) == nil {
			judged = c.scope
		}
		if !c.may(roleActions+"/write", judged) {
			return c.linkForbidden(roleActions+"/write", roleActions+"/write", at)
		}
		if refusal := c.requireEnabled(at.subscription); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (c *call) checkRoleName(r *Role) *reply {
	if slices.ContainsFunc(c.roles.in(named(r.Name)), func(other *Role) bool { return other.ID != r.ID }) {
		return refuse(http.StatusConflict, "RoleDefinitionWithSameNameExists", "A role definition cannot be updated with a name that already exists.")
	}
	return nil
}

func (c *call) checkRoleQuota(r *Role) *reply {
	if c.roles.get(r.ID) == nil && c.roles.count(customRoles) >= cmp.Or(c.behaviour.Limits.CustomRoles, 5000) {
		return c.guessed(http.StatusBadRequest, "RoleDefinitionLimitExceeded", "Role definition limit exceeded. No more role definitions can be created.")
	}
	return nil
}

func (c *call) checkRoleAssignmentsKeepTheirScope(r *Role) *reply {
	for _, grant := range c.grants.in(ofRole(r.ID)) {
		above := lineage(grant.scope, c.parentOf)
		for _, old := range c.roles.get(r.ID).AssignableScopes {
			if slices.Contains(above, parseScope(old).key) && !r.assignableIn(above) {
				return c.guessed(http.StatusConflict, "RoleScopeBeingRemovedContainsAssignments",
					"Role assignments found under scope '%s' which is being removed. Removing this scope from the role will orphan these assignments. Delete these assignments before removing the scope", old)
			}
		}
	}
	return nil
}

func (c *call) deleteRole() *reply {
	if refusal := c.require(roleActions+"/delete", c.scope); refusal != nil {
		return refusal
	}
	role := c.roles.get(c.names["name"])
	if role == nil {
		return respond(http.StatusNoContent, nil)
	}
	if refusal := c.checkLinkedScopes(role); refusal != nil {
		return refusal
	}
	// A deleted grant goes on blocking for as long as reads of it lag.
	if c.grants.count(ofRole(role.ID)) > 0 || len(c.grants.seenIn(ofRole(role.ID), c)) > 0 {
		return c.guessed(http.StatusConflict, "RoleDefinitionHasAssignments", "There are existing role assignments referencing role %s.", role.ID)
	}
	c.roles.remove(role.key(), c)
	return ok(c.renderRole(role))
}
