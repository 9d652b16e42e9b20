package armsim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

type grantBody = resourceBody[grantProperties]

type grantProperties struct {
	RoleDefinitionID  string   `json:"roleDefinitionId"`
	PrincipalID       string   `json:"principalId"`
	PrincipalType     string   `json:"principalType"`
	Scope             string   `json:"scope"`
	Condition         nullable `json:"condition"`
	ConditionVersion  nullable `json:"conditionVersion"`
	Description       nullable `json:"description"`
	DelegatedIdentity nullable `json:"delegatedManagedIdentityResourceId"`
	auditProperties
}

type auditProperties struct {
	CreatedOn string   `json:"createdOn"`
	UpdatedOn string   `json:"updatedOn"`
	CreatedBy nullable `json:"createdBy"`
	UpdatedBy nullable `json:"updatedBy"`
}

func (a audit) render() auditProperties {
	return auditProperties{timestamp(a.created), timestamp(a.updated), nullable(a.createdBy), nullable(a.updatedBy)}
}

// asAnswered gives the stamps in the answer to a PUT. Even after an update both times are now, and no creator is named.
// Later reads never show quite the same time.
func (a audit) asAnswered() auditProperties {
	now := timestamp(a.updated.Add(-time.Second))
	return auditProperties{now, now, "", nullable(a.updatedBy)}
}

func (c *call) renderRoleAssignment(g *RoleAssignment) grantBody {
	at, roleID := g.scope, roleIDSeenFrom(c.scope, g.RoleID) // The prefix follows the request, not the grant.
	if c.behaviour.LowerCaseRoleAssignmentScopes {
		at.text = at.key
	}
	if c.behaviour.TenantScopesEchoRoleID && c.scope.node() == "/" {
		roleID = cmp.Or(g.sentRoleID, roleID)
	}
	return grantBody{at.child(authorizationPath + "/roleAssignments/" + g.Name), grantActions, g.Name, grantProperties{
		roleID, g.PrincipalID, g.PrincipalType, at.text, nullable(g.Condition), nullable(g.ConditionVersion),
		nullable(g.Description), nullable(g.DelegatedManagedIdentityResourceID), g.audit.render(),
	}}
}

func (c *call) getRoleAssignment() *reply {
	if refusal := c.require(grantActions+"/read", c.scope); refusal != nil {
		return refusal
	}
	g := c.grants.seen(c.names["name"], c)
	if g == nil || g.scope.key != c.scope.key {
		return refuse(http.StatusNotFound, "RoleAssignmentNotFound", "The role assignment '%s' is not found.", c.names["name"])
	}
	return ok(c.renderRoleAssignment(g))
}

func (c *call) listRoleAssignments() *reply {
	if refusal := c.require(grantActions+"/read", c.scope); refusal != nil {
		return refusal
	}
	below := true
	var principals []string
	for condition := range strings.SplitSeq(c.Query.Get("$filter"), " and ") {
		if principal, is := equalsFilter(condition, "principalId"); is {
			principals = []string{fold(principal)}
		} else if principal, is := quotedAfter(condition, "assignedTo(", ")"); is {
			principals = c.identities(principal)
		} else if strings.EqualFold(condition, "atScope()") {
			below = false
		} else if condition != "" {
			return c.filterNotModelled()
		}
	}
	grants := atAndAbove(c, c.grants)
	if below {
		grants = append(grants, filter(beneath(c, c.grants), func(g *RoleAssignment) bool {
			return !c.behaviour.GroupRoleAssignmentListIsShallow || c.scope.group == "" || g.scope.subscription == ""
		})...)
	}
	if principals != nil {
		grants = filter(grants, func(g *RoleAssignment) bool { return slices.Contains(principals, fold(g.PrincipalID)) })
	}
	return paged(c, grants, c.renderRoleAssignment)
}

func (c *call) putRoleAssignment() *reply {
	var request struct{ Properties grantProperties }
	if refusal := cmp.Or(c.require(grantActions+"/write", c.scope), c.decode(&request)); refusal != nil {
		return refusal
	}
	sent := request.Properties
	g := &RoleAssignment{
		Name: fold(c.names["name"]), Scope: c.scope.text, RoleID: fold(lastSegment(sent.RoleDefinitionID)),
		PrincipalID: fold(sent.PrincipalID), PrincipalType: sent.PrincipalType, Description: string(sent.Description),
		Condition: string(sent.Condition), ConditionVersion: string(sent.ConditionVersion),
		DelegatedManagedIdentityResourceID: string(sent.DelegatedIdentity), scope: c.scope, sentRoleID: sent.RoleDefinitionID,
	}
	if g.Condition != "" {
		g.ConditionVersion = cmp.Or(g.ConditionVersion, "2.0")
	}
	if refusal := checkRoleAssignmentForm(g); refusal != nil {
		return refusal
	}
	if existing := c.grants.get(g.Name); existing != nil {
		return c.updateRoleAssignment(*existing, g)
	}
	if refusal := firstRefusal(g, c.checkRoleAssignmentRole, c.checkRoleAssignmentPrincipal, c.checkRoleAssignmentIsNew, c.checkRoleAssignmentQuota); refusal != nil {
		return refusal
	}
	g.PrincipalType = cmp.Or(g.PrincipalType, c.principals[g.PrincipalID].Type)
	return c.saveRoleAssignment(g, http.StatusCreated)
}

func (c *call) updateRoleAssignment(stored RoleAssignment, sent *RoleAssignment) *reply {
	if stored.scope.key != sent.scope.key || fold(stored.PrincipalID) != sent.PrincipalID ||
		stored.RoleID != sent.RoleID && !c.behaviour.RoleAssignmentRoleChangeIgnored ||
		sent.PrincipalType != "" && !strings.EqualFold(stored.PrincipalType, sent.PrincipalType) ||
		!strings.EqualFold(stored.DelegatedManagedIdentityResourceID, sent.DelegatedManagedIdentityResourceID) {
		return invalid("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, and scope are not allowed to be updated.")
	}
	stored.Description, stored.Condition, stored.ConditionVersion = sent.Description, sent.Condition, sent.ConditionVersion
	if c.behaviour.RoleAssignmentUpdateIs200 {
		return c.saveRoleAssignment(&stored, http.StatusOK)
	}
	return c.saveRoleAssignment(&stored, http.StatusCreated)
}

func (c *call) saveRoleAssignment(g *RoleAssignment, status int) *reply {
	g.audit = g.audit.touched(c.Caller, c.now)
	c.storeRoleAssignment(g, c)
	body := c.renderRoleAssignment(g)
	body.Properties.auditProperties = g.audit.asAnswered()
	return respond(status, body)
}

func isGUID(text string) bool {
	return len(text) == len(uuid.Nil.String()) && uuid.Validate(text) == nil
}

func longerThan(limit int, text string) bool { return utf8.RuneCountInString(text) > limit }

func checkRoleAssignmentForm(g *RoleAssignment) *reply {
	switch {
	case !isGUID(g.Name):
		return invalid("InvalidRoleAssignmentId", "The role assignment ID '%s' is not valid. The role assignment ID must be a GUID.", g.Name)
	case !isGUID(g.PrincipalID):
		return invalid("InvalidPrincipalId", "The Principal ID '%s' is not valid. Principal ID must be a GUID.", g.PrincipalID)
	case !isGUID(g.RoleID) || !strings.HasSuffix(fold(g.sentRoleID), fold(authorizationPath+"/roleDefinitions/")+g.RoleID):
		return invalid("InvalidRoleDefinitionId", "The role definition ID '%s' is not valid.", g.sentRoleID)
	case longerThan(2048, g.Description):
		return invalid("InvalidCreateOrUpdateRoleAssignmentRequest", "The description must not exceed 2048 characters.")
	case len(g.Condition) > 8<<10 || g.Condition == "" && g.ConditionVersion != "":
		return invalid("InvalidCreateOrUpdateRoleAssignmentRequest", "The given role assignment condition is invalid.")
	}
	return nil
}

func (c *call) checkRoleAssignmentRole(g *RoleAssignment) *reply {
	role := c.roles.seen(g.RoleID, c)
	if role == nil || c.roles.get(g.RoleID) == nil {
		if c.behaviour.OtherRefusalStatuses {
			return roleNotFound(http.StatusNotFound, g.RoleID)
		}
		return roleNotFound(http.StatusBadRequest, g.RoleID)
	}
	hasDataActions := slices.ContainsFunc(role.Permissions, func(p Permission) bool { return len(p.DataActions) > 0 })
	if !role.assignableIn(lineage(g.scope, c.cachedParent)) || !role.BuiltIn && hasDataActions && g.scope.group != "" {
		return invalid("RoleAssignmentScopeNotAssignableToRoleDefinition", "The role %s is not available for assignment at the requested scope.", role.Name)
	}
	return nil
}

func (c *call) checkRoleAssignmentPrincipal(g *RoleAssignment) *reply {
	principal, known := c.principals[g.PrincipalID]
	typed := strings.EqualFold(g.PrincipalType, UserPrincipal) || strings.EqualFold(g.PrincipalType, ServicePrincipal)
	switch {
	case !known && typed && c.behaviour.TypedPrincipalsUnchecked:
	case !known || !typed && c.denies(g.PrincipalID):
		return invalid("PrincipalNotFound",
			"Principal %s does not exist in the directory %s. Check that you have the correct principal ID. If you are creating this principal and then immediately assigning a role, this error might be related to a replication delay.",
			withoutDashes(g.PrincipalID), TenantID)
	case g.PrincipalType != "" && !strings.EqualFold(g.PrincipalType, principal.Type):
		return c.guessed(http.StatusBadRequest, "UnmatchedPrincipalType",
			"The PrincipalId '%s' has type '%s' , which is different from specified PrinciaplType '%s'.", g.PrincipalID, principal.Type, g.PrincipalType)
	}
	return nil
}

func withoutDashes(guid string) string { return strings.ReplaceAll(guid, "-", "") }

func (c *call) checkRoleAssignmentIsNew(g *RoleAssignment) *reply {
	for _, other := range c.grants.in(heldBy(g.PrincipalID, g.scope.key)) {
		if other.RoleID != g.RoleID {
			continue
		}
		message := "The role assignment already exists."
		if !c.behaviour.ConflictOmitsRoleAssignmentID {
			message += " The ID of the existing role assignment is " + withoutDashes(other.Name) + "."
		}
		return refuse(http.StatusConflict, "RoleAssignmentExists", "%s", message)
	}
	return nil
}

func (c *call) checkRoleAssignmentQuota(g *RoleAssignment) *reply {
	limit := cmp.Or(c.behaviour.Limits.RoleAssignmentsPerSubscription, 4000)
	if g.scope.group != "" {
		limit = cmp.Or(c.behaviour.Limits.RoleAssignmentsPerGroup, 500)
	}
	if c.grants.count(inNode(g.scope.node())) >= limit {
		return c.guessed(http.StatusBadRequest, "RoleAssignmentLimitExceeded", "No more role assignments can be created.")
	}
	return nil
}

func (c *call) deleteRoleAssignment() *reply {
	if refusal := c.require(grantActions+"/delete", c.scope); refusal != nil {
		return refusal
	}
	g := c.grants.get(c.names["name"])
	if g == nil || g.scope.key != c.scope.key {
		return respond(http.StatusNoContent, nil)
	}
	if c.isLastAdministrator(g) && !c.principals[fold(c.Caller)].GlobalAdministrator {
		return refuse(http.StatusPreconditionFailed, "CannotDeleteLastRbacAdminAssignment", "Cannot delete the last RBAC admin assignment")
	}
	c.removeRoleAssignment(g, c)
	return ok(c.renderRoleAssignment(g))
}

// isLastAdministrator counts inherited grants too.
func (s *store) isLastAdministrator(g *RoleAssignment) bool {
	administers := func(g *RoleAssignment) bool { return g.RoleID == OwnerRole || g.RoleID == UserAccessAdministratorRole }
	return g.scope.isSubscription() && administers(g) && !slices.ContainsFunc(lineage(g.scope, s.parentOf), func(key string) bool {
		return slices.ContainsFunc(s.grants.in(atScope(key)), func(other *RoleAssignment) bool { return other != g && administers(other) })
	})
}
