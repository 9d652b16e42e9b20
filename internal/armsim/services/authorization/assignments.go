package authorization

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

type assignmentBody = arm.Resource[assignmentProperties]

type assignmentProperties struct {
	RoleDefinitionID  string       `json:"roleDefinitionId"`
	PrincipalID       string       `json:"principalId"`
	PrincipalType     string       `json:"principalType"`
	Scope             string       `json:"scope"`
	Condition         arm.Nullable `json:"condition"`
	ConditionVersion  arm.Nullable `json:"conditionVersion"`
	Description       arm.Nullable `json:"description"`
	DelegatedIdentity arm.Nullable `json:"delegatedManagedIdentityResourceId"`
	auditProperties
}

type auditProperties struct {
	CreatedOn string       `json:"createdOn"`
	UpdatedOn string       `json:"updatedOn"`
	CreatedBy arm.Nullable `json:"createdBy"`
	UpdatedBy arm.Nullable `json:"updatedBy"`
}

func (a audit) render() auditProperties {
	return auditProperties{arm.Timestamp(a.created), arm.Timestamp(a.updated), arm.Nullable(a.createdBy), arm.Nullable(a.updatedBy)}
}

// asAnswered gives the stamps in the answer to a PUT. Even after an update both times are now, and no creator is named.
// Later reads never show quite the same time.
func (a audit) asAnswered() auditProperties {
	now := arm.Timestamp(a.updated.Add(-time.Second))
	return auditProperties{now, now, "", arm.Nullable(a.updatedBy)}
}

func (c *call) renderRoleAssignment(a *RoleAssignment) assignmentBody {
	at, roleID := a.scope, roleIDSeenFrom(c.Scope, a.RoleID) // The prefix follows the request, not the role assignment.
	if c.Behaviour.LowerCaseRoleAssignmentScopes {
		at.Text = at.Key
	}
	if c.Behaviour.TenantScopesEchoRoleID && c.Scope.Node() == "/" {
		roleID = cmp.Or(a.sentRoleID, roleID)
	}
	return assignmentBody{ID: at.Child(arm.AuthorizationPath + "/roleAssignments/" + a.Name), Type: arm.RoleAssignmentActions, Name: a.Name, Properties: assignmentProperties{
		roleID, a.PrincipalID, a.PrincipalType, at.Text, arm.Nullable(a.Condition), arm.Nullable(a.ConditionVersion),
		arm.Nullable(a.Description), arm.Nullable(a.DelegatedManagedIdentityResourceID), a.audit.render(),
	}}
}

func (c *call) getRoleAssignment() *arm.Reply {
	if refusal := c.Require(arm.RoleAssignmentActions+"/read", c.Scope); refusal != nil {
		return refusal
	}
	a := c.assignments.Seen(c.Names["name"], c)
	if a == nil || a.scope.Key != c.Scope.Key {
		return arm.Refuse(http.StatusNotFound, "RoleAssignmentNotFound", "The role assignment '%s' is not found.", c.Names["name"])
	}
	return arm.OK(c.renderRoleAssignment(a))
}

func (c *call) listRoleAssignments() *arm.Reply {
	if refusal := c.Require(arm.RoleAssignmentActions+"/read", c.Scope); refusal != nil {
		return refusal
	}
	below := true
	var principals []string
	for condition := range strings.SplitSeq(c.Query.Get("$filter"), " and ") {
		if principal, is := arm.EqualsFilter(condition, "principalId"); is {
			principals = []string{arm.Fold(principal)}
		} else if principal, is := arm.QuotedAfter(condition, "assignedTo(", ")"); is {
			principals = c.Identities(principal)
		} else if strings.EqualFold(condition, "atScope()") {
			below = false
		} else if condition != "" {
			return c.FilterNotModelled()
		}
	}
	assignments := arm.AtAndAbove(c.Call, c.assignments)
	if below {
		assignments = append(assignments, lists.Filter(arm.Beneath(c.Call, c.assignments), func(a *RoleAssignment) bool {
			return !c.Behaviour.GroupRoleAssignmentListIsShallow || c.Scope.Group == "" || a.scope.Subscription == ""
		})...)
	}
	if principals != nil {
		assignments = lists.Filter(assignments, func(a *RoleAssignment) bool { return slices.Contains(principals, arm.Fold(a.PrincipalID)) })
	}
	return arm.Paged(c.Call, assignments, c.renderRoleAssignment)
}

func (c *call) putRoleAssignment() *arm.Reply {
	var request struct{ Properties assignmentProperties }
	if refusal := cmp.Or(c.Require(arm.RoleAssignmentActions+"/write", c.Scope), c.Decode(&request)); refusal != nil {
		return refusal
	}
	sent := request.Properties
	a := &RoleAssignment{
		Name: arm.Fold(c.Names["name"]), Scope: c.Scope.Text, RoleID: arm.Fold(arm.LastSegment(sent.RoleDefinitionID)),
		PrincipalID: arm.Fold(sent.PrincipalID), PrincipalType: sent.PrincipalType, Description: string(sent.Description),
		Condition: string(sent.Condition), ConditionVersion: string(sent.ConditionVersion),
		DelegatedManagedIdentityResourceID: string(sent.DelegatedIdentity), scope: c.Scope, sentRoleID: sent.RoleDefinitionID,
	}
	if a.Condition != "" {
		a.ConditionVersion = cmp.Or(a.ConditionVersion, "2.0")
	}
	if a.PrincipalType == "" && c.mustStatePrincipalType() {
		return c.Forbidden(arm.RoleAssignmentActions+"/write", c.Scope)
	}
	if refusal := checkRoleAssignmentForm(a); refusal != nil {
		return refusal
	}
	if existing := c.assignments.Get(a.Name); existing != nil {
		return c.updateRoleAssignment(*existing, a)
	}
	if refusal := arm.FirstRefusal(a, c.checkRoleAssignmentRole, c.checkRoleAssignmentPrincipal, c.checkRoleAssignmentIsNew, c.checkRoleAssignmentQuota); refusal != nil {
		return refusal
	}
	a.PrincipalType = cmp.Or(a.PrincipalType, c.Principals[a.PrincipalID].Type)
	return c.saveRoleAssignment(a, http.StatusCreated)
}

func (c *call) updateRoleAssignment(stored RoleAssignment, sent *RoleAssignment) *arm.Reply {
	if stored.scope.Key != sent.scope.Key || arm.Fold(stored.PrincipalID) != sent.PrincipalID ||
		stored.RoleID != sent.RoleID && !c.Behaviour.RoleAssignmentRoleChangeIgnored ||
		sent.PrincipalType != "" && !strings.EqualFold(stored.PrincipalType, sent.PrincipalType) ||
		!strings.EqualFold(stored.DelegatedManagedIdentityResourceID, sent.DelegatedManagedIdentityResourceID) {
		return arm.Invalid("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, and scope are not allowed to be updated.")
	}
	stored.Description, stored.Condition, stored.ConditionVersion = sent.Description, sent.Condition, sent.ConditionVersion
	if c.Behaviour.RoleAssignmentUpdateIs200 {
		return c.saveRoleAssignment(&stored, http.StatusOK)
	}
	return c.saveRoleAssignment(&stored, http.StatusCreated)
}

func (c *call) saveRoleAssignment(a *RoleAssignment, status int) *arm.Reply {
	a.audit = a.audit.touched(c.Caller, c.Now)
	c.storeRoleAssignment(a, c)
	body := c.renderRoleAssignment(a)
	body.Properties.auditProperties = a.audit.asAnswered()
	return arm.Respond(status, body)
}

func checkRoleAssignmentForm(a *RoleAssignment) *arm.Reply {
	switch {
	case !arm.IsGUID(a.Name):
		return arm.Invalid("InvalidRoleAssignmentId", "The role assignment ID '%s' is not valid. The role assignment ID must be a GUID.", a.Name)
	case !arm.IsGUID(a.PrincipalID):
		return arm.Invalid("InvalidPrincipalId", "The Principal ID '%s' is not valid. Principal ID must be a GUID.", a.PrincipalID)
	case !arm.IsGUID(a.RoleID) || !strings.HasSuffix(arm.Fold(a.sentRoleID), arm.Fold(arm.AuthorizationPath+"/roleDefinitions/")+a.RoleID):
		return arm.Invalid("InvalidRoleDefinitionId", "The role definition ID '%s' is not valid.", a.sentRoleID)
	case arm.LongerThan(2048, a.Description):
		return arm.Invalid("InvalidCreateOrUpdateRoleAssignmentRequest", "The description must not exceed 2048 characters.")
	case len(a.Condition) > 8<<10:
		return arm.Invalid("InvalidCreateOrUpdateRoleAssignmentRequest", "The given role assignment condition is invalid.")
	}
	return nil
}

func (c *call) checkRoleAssignmentRole(a *RoleAssignment) *arm.Reply {
	role := c.roles.Seen(a.RoleID, c)
	if role == nil || c.roles.Get(a.RoleID) == nil {
		if c.Behaviour.OtherRefusalStatuses {
			return roleNotFound(http.StatusNotFound, a.RoleID)
		}
		return roleNotFound(http.StatusBadRequest, a.RoleID)
	}
	hasDataActions := slices.ContainsFunc(role.Permissions, func(p Permission) bool { return len(p.DataActions) > 0 })
	if !role.assignableIn(arm.Lineage(a.scope, c.CachedParent)) || !role.BuiltIn && hasDataActions && a.scope.Group != "" {
		return arm.Invalid("RoleAssignmentScopeNotAssignableToRoleDefinition", "The role %s is not available for assignment at the requested scope.", role.Name)
	}
	return nil
}

func (c *call) checkRoleAssignmentPrincipal(a *RoleAssignment) *arm.Reply {
	principal, known := c.Principals[a.PrincipalID]
	typed := strings.EqualFold(a.PrincipalType, arm.UserPrincipal) || strings.EqualFold(a.PrincipalType, arm.ServicePrincipal)
	switch {
	case !known && typed && c.Behaviour.TypedPrincipalsUnchecked:
	case !known || !typed && c.IsUnknown(a.PrincipalID):
		return arm.Invalid("PrincipalNotFound",
			"Principal %s does not exist in the directory %s. Check that you have the correct principal ID. If you are creating this principal and then immediately assigning a role, this error might be related to a replication delay.",
			withoutDashes(a.PrincipalID), arm.TenantID)
	case a.PrincipalType != "" && !strings.EqualFold(a.PrincipalType, principal.Type):
		return c.Guessed(http.StatusBadRequest, "UnmatchedPrincipalType",
			"The PrincipalId '%s' has type '%s' , which is different from specified PrinciaplType '%s'.", a.PrincipalID, principal.Type, a.PrincipalType)
	}
	return nil
}

func withoutDashes(guid string) string { return strings.ReplaceAll(guid, "-", "") }

func (c *call) checkRoleAssignmentIsNew(a *RoleAssignment) *arm.Reply {
	for _, other := range c.assignments.In(heldBy(a.PrincipalID, a.scope.Key)) {
		if other.RoleID != a.RoleID {
			continue
		}
		message := "The role assignment already exists."
		if !c.Behaviour.ConflictOmitsRoleAssignmentID {
			message += " The ID of the existing role assignment is " + withoutDashes(other.Name) + "."
		}
		return arm.Refuse(http.StatusConflict, "RoleAssignmentExists", "%s", message)
	}
	return nil
}

func (c *call) checkRoleAssignmentQuota(a *RoleAssignment) *arm.Reply {
	limit := cmp.Or(c.Behaviour.Limits.RoleAssignmentsPerSubscription, 4000)
	if a.scope.Group != "" {
		limit = cmp.Or(c.Behaviour.Limits.RoleAssignmentsPerGroup, 500)
	}
	if c.assignments.Count(arm.InNode(a.scope.Node())) >= limit {
		return c.Guessed(http.StatusBadRequest, "RoleAssignmentLimitExceeded", "No more role assignments can be created.")
	}
	return nil
}

func (c *call) deleteRoleAssignment() *arm.Reply {
	if refusal := c.Require(arm.RoleAssignmentActions+"/delete", c.Scope); refusal != nil {
		return refusal
	}
	a := c.assignments.Get(c.Names["name"])
	if a == nil || a.scope.Key != c.Scope.Key {
		return arm.Respond(http.StatusNoContent, nil)
	}
	if c.isLastAdministrator(a) && !c.Principals[arm.Fold(c.Caller)].GlobalAdministrator {
		return arm.Refuse(http.StatusPreconditionFailed, "CannotDeleteLastRbacAdminAssignment", "Cannot delete the last RBAC admin assignment")
	}
	c.removeRoleAssignment(a, c)
	return arm.OK(c.renderRoleAssignment(a))
}

// isLastAdministrator counts inherited role assignments too.
func (s *Access) isLastAdministrator(a *RoleAssignment) bool {
	administers := func(a *RoleAssignment) bool { return a.RoleID == OwnerRole || a.RoleID == UserAccessAdministratorRole }
	return a.scope.IsSubscription() && administers(a) && !slices.ContainsFunc(arm.Lineage(a.scope, s.tenant.ParentOf), func(key string) bool {
		return slices.ContainsFunc(s.assignments.In(arm.AtScope(key)), func(other *RoleAssignment) bool { return other != a && administers(other) })
	})
}
