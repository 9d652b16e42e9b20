package rbac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	roleIDAttribute    = "role_definition_id"
	roleNameAttribute  = "role_definition_name"
	delegatedAttribute = "delegated_managed_identity_resource_id"
	skipCheckAttribute = "skip_service_principal_aad_check"
	leftoversAttribute = "leftover_ids"
)

func assignmentResource(lifecycle.Name) lifecycle.Resource[roles.Assignment] {
	return lifecycle.Resource[roles.Assignment]{
		Description: assignmentDescription,
		Fields:      assignmentSchema(),
		Spellings: lifecycle.Spellings{Strings: map[string]func(string) string{
			"scope": lifecycle.IDSpelling(resourceid.ParseScope), "effective_scope": resourceid.Key, delegatedAttribute: resourceid.Key,
			"name": guidIn, "principal_id": guidIn, roleIDAttribute: guidIn,
			roleNameAttribute: lifecycle.NameSpelling, "principal_type": lifecycle.NameSpelling, "condition": roles.NormalCondition,
		}},
		Identity:               []string{"scope", roleIDAttribute, roleNameAttribute, "principal_id"},
		KeptThroughReplacement: true,

		Store:   func(client *azure.Client) *azure.Store[roles.Assignment] { return roles.For(client).Assignments },
		Expand:  expandAssignment,
		Flatten: flattenAssignment,
		ParseID: parseAssignmentID,
		Convert: convertAssignment,
		Describe: func(a roles.Assignment) string {
			if a.Name != "" {
				return "role assignment " + a.ID().String()
			}
			return fmt.Sprintf("the assignment of role %s to %s at %s", cmp.Or(a.RoleName, a.Role), a.Principal, a.Scope)
		},
		Advice: assignmentAdvice,
		Want:   wantAssignment,
		Plan:   planAssignment,
		Create: createAssignment,
		Read:   readAssignment,
		Update: updateAssignment,
		Delete: deleteAssignment,

		List:     assignmentList,
		Generate: generateAssignment,
	}
}

// expandAssignment takes an existing assignment's place from its ID.
func expandAssignment(values cty.Value) roles.Assignment {
	get := func(name string) string { return attribute.StringOf(values, name) }
	a := roles.Assignment{
		Name: guidIn(get("name")), RoleName: strings.TrimSpace(get(roleNameAttribute)), Principal: guidIn(get("principal_id")),
		Description: get("description"), Condition: get("condition"), ConditionVersion: get("condition_version"),
		DelegatedIdentity: strings.TrimSpace(get(delegatedAttribute)),
	}
	a.Role = cmp.Or(guidIn(get(roleIDAttribute)), smbRoleNamed(a.RoleName))
	a.PrincipalType, _ = parsePrincipalType(get("principal_type"))
	if at, err := parseAssignmentID(get("id")); err == nil {
		a.Scope, a.Name, a.Tenant = at.Scope, at.Name, at.Tenant
	} else {
		a.Scope = effectiveScope(scopeIn(get("scope")), a.Role)
	}
	return a
}

// flattenAssignment leaves the role's name as it is held, since Azure's answer lacks it.
func flattenAssignment(a roles.Assignment, held cty.Value) attribute.Map {
	values := attribute.Map{
		"id":               cty.StringVal(assignmentID(a)),
		"name":             cty.StringVal(a.Name),
		"scope":            cty.StringVal(a.Scope.String()),
		"effective_scope":  cty.StringVal(a.Scope.String()),
		roleIDAttribute:    cty.StringVal(roles.DefinitionID(a.Scope, a.Role)),
		"principal_id":     cty.StringVal(a.Principal),
		"principal_type":   attribute.StringValue(a.PrincipalType),
		"description":      attribute.StringValue(a.Description),
		"condition":        attribute.StringValue(a.Condition),
		delegatedAttribute: attribute.StringValue(a.DelegatedIdentity),
		// azurerm plans an update for a computed string that is null.
		"condition_version": cty.StringVal(a.ConditionVersion),
	}
	if scope := attribute.StringOf(held, "scope"); scope != "" && effectiveScope(scopeIn(scope), a.Role).Equal(a.Scope) {
		values["scope"] = cty.StringVal(scope)
	}
	if role := attribute.StringOf(held, roleIDAttribute); held.IsNull() || role != "" && guidIn(role) != a.Role {
		values[roleNameAttribute] = attribute.StringValue(a.RoleName)
	}
	return values
}

// parseAssignmentID returns an assignment's scope and name. Like azurerm, it takes "|" and a tenant after the ID of an
// assignment that was made across tenants.
func parseAssignmentID(value string) (roles.Assignment, error) {
	path, tenant, crossTenant := strings.Cut(value, "|")
	id, err := resourceid.Parse(path)
	if err != nil || !id.HasType(roles.AssignmentType) {
		return roles.Assignment{}, errors.Join(fmt.Errorf("%q is not a role assignment's ID: expected {scope}/providers/%s/{guid}", value, roles.AssignmentType), err)
	}
	at := roles.Assignment{Scope: id.Scope()}
	if at.Name, err = resourceid.ParseGUID(id.Name()); err == nil && crossTenant {
		at.Tenant, err = resourceid.ParseGUID(tenant)
	}
	return at, err
}

func assignmentID(a roles.Assignment) string {
	if a.Tenant == "" {
		return a.ID().String()
	}
	return a.ID().String() + "|" + a.Tenant
}

// convertAssignment fills in what azurerm's state lacks.
func convertAssignment(state *protocol.StoredState) error {
	at, err := parseAssignmentID(state.String("id"))
	if err != nil {
		return err
	}
	if state.String("effective_scope") == "" {
		state.SetString("effective_scope", at.Scope.String())
	}
	state.DefaultToEmpty(leftoversAttribute)
	return nil
}

func assignmentAdvice(_ context.Context, _ *azure.Client, _ roles.Assignment, err error) []string {
	var advice string
	switch _, nameTaken := errors.AsType[*azure.ExistsError[roles.Assignment]](err); {
	case azure.HasCode(err, "PrincipalNotFound"):
		advice = roles.PrincipalAdvice + " If the principal is new, set principal_type, or a longer timeouts block, or apply again."
	case azure.HasCode(err, "UnmatchedPrincipalType"):
		advice = "Correct principal_type or leave it out. skip_service_principal_aad_check = true also claims that the principal is a service principal."
	case azure.HasCode(err, "RoleDefinitionDoesNotExist"):
		advice = "Check the role's GUID: no built-in role in this cloud has it. A custom role is found only at and below its assignable scopes."
	case azure.HasCode(err, "RoleAssignmentScopeNotAssignableToRoleDefinition"):
		advice = "A custom role can be assigned only at and below its assignable scopes, and one with data actions never at a management group."
	case nameTaken, azure.HasCode(err, "RoleAssignmentUpdateNotPermitted"):
		advice = "A name is unique in the whole tenant, and its assignment keeps its scope, role and principal for good. Leave name out, or choose another."
	case azure.HasCode(err, "RoleAssignmentLimitExceeded"):
		advice = "Remove unused assignments, or give the role to a group in place of its members. A change needs room for one more, since it creates before it deletes."
	case azure.HasCode(err, "CannotDeleteLastRbacAdminAssignment"):
		advice = "A subscription must keep an Owner or User Access Administrator. Give one of them to another principal first."
	case azure.HasCode(err, "LinkedAuthorizationFailed"):
		advice = "The caller lacks the right that Azure's message names, on the linked scope."
	case azure.IsForbidden(err):
		advice = "The caller needs Microsoft.Authorization/roleAssignments/write and /delete at the scope, as Owner and Role Based Access Control Administrator have."
	}
	return []string{advice}
}
