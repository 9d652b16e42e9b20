package rbac

import (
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
		Spellings: lifecycle.Spellings{Strings: attribute.Merged(accessSpellings(), map[string]func(string) string{
			delegatedAttribute: resourceid.Key, "name": guidIn, "principal_id": guidIn,
		})},
		Identity:               []string{"scope", roleIDAttribute, roleNameAttribute, "principal_id"},
		KeptThroughReplacement: true,
		Inherited:              true,

		Store:   func(client *azure.Client) *azure.Store[roles.Assignment] { return roles.For(client).Assignments },
		Expand:  expandAssignment,
		Flatten: flattenAssignment,
		ParseID: parseAssignmentID,
		Convert: convertAssignment,
		Describe: func(a roles.Assignment) string {
			if a.Name != "" {
				return "role assignment " + a.ID().String()
			}
			return describeAccess(a)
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
	a := expandAccess(values)
	a.Name, a.Principal, a.DelegatedIdentity = guidIn(get("name")), guidIn(get("principal_id")), strings.TrimSpace(get(delegatedAttribute))
	if at, err := parseAssignmentID(get("id")); err == nil {
		a.Scope, a.Name, a.Tenant = at.Scope, at.Name, at.Tenant
	}
	return a
}

func flattenAssignment(a roles.Assignment, held cty.Value) attribute.Map {
	return attribute.Merged(flattenAccess(a, held), attribute.Map{
		"id":               cty.StringVal(assignmentID(a)),
		"name":             cty.StringVal(a.Name),
		"principal_id":     cty.StringVal(a.Principal),
		"principal_type":   attribute.StringValue(a.PrincipalType),
		delegatedAttribute: attribute.StringValue(a.DelegatedIdentity),
	})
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

func assignmentAdvice(_ context.Context, _ *azure.Client, want roles.Assignment, err error) []string {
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
		advice = "A name is unique in the whole tenant, and Azure cannot change its assignment's scope, role or principal. Leave name out, or choose another."
	case azure.HasCode(err, "RoleAssignmentLimitExceeded"):
		advice = "Remove unused assignments, or give the role to a group in place of its members. A change needs room for one more, since it creates before it deletes."
	case azure.HasCode(err, "CannotDeleteLastRbacAdminAssignment"):
		advice = "A subscription must keep an Owner or User Access Administrator. Give one of them to another principal first."
	case azure.HasCode(err, "LinkedAuthorizationFailed"):
		advice = "The signed-in identity lacks the permission that Azure's message names, on the linked scope."
	case azure.IsForbidden(err):
		advice = "The signed-in identity needs Microsoft.Authorization/roleAssignments/write and /delete at the scope, as Owner and Role Based Access Control Administrator have."
		// Only the wording tells of a condition, and Azure uses the same when the caller has no such role at all.
		if want.PrincipalType == "" && want.AssumedType == "" && strings.Contains(azure.Refusal(err).Message, "ABAC condition") {
			advice += " If it has such a role with a condition on principal types, set principal_type: Azure refuses a request that does not state it."
		}
	}
	return []string{advice}
}
