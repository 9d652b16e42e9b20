package rbac

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// parseAssignmentID returns an assignment's scope and name. Like azurerm, it takes "|" and a tenant after the ID of an
// assignment that was made across tenants.
func parseAssignmentID(value string) (roles.Assignment, error) {
	path, tenant, crossTenant := strings.Cut(value, "|")
	id, err := resourceid.Parse(path)
	if err != nil || !id.HasType("Microsoft.Authorization/roleAssignments") {
		return roles.Assignment{}, errors.Join(fmt.Errorf("%q is not a role assignment's ID: expected {scope}/providers/Microsoft.Authorization/roleAssignments/{guid}", value), err)
	}
	at := roles.Assignment{Scope: id.Scope()}
	if at.Name, err = resourceid.ParseGUID(id.Name()); err == nil && crossTenant {
		at.Tenant, err = resourceid.ParseGUID(tenant)
	}
	return at, err
}

func assignmentID(a roles.Assignment) string {
	if a.Tenant == "" {
		return a.ID()
	}
	return a.ID() + "|" + a.Tenant
}

// assignmentState is a resource's attributes, as they are spelt. One that is unknown is "".
type assignmentState struct {
	ID, Name, Scope, EffectiveScope          string
	RoleID, RoleName                         string
	Principal, PrincipalType, Delegated      string
	Description, Condition, ConditionVersion string
	Leftovers                                []string
}

func (m *assignmentState) fields() map[string]*string {
	return map[string]*string{
		"name": &m.Name, "scope": &m.Scope, "effective_scope": &m.EffectiveScope,
		"role_definition_id": &m.RoleID, "role_definition_name": &m.RoleName,
		"principal_id": &m.Principal, "principal_type": &m.PrincipalType, "delegated_managed_identity_resource_id": &m.Delegated,
		"description": &m.Description, "condition": &m.Condition, "condition_version": &m.ConditionVersion,
	}
}

func assignmentStateOf(object cty.Value) assignmentState {
	m := assignmentState{ID: attribute.TextOf(object, "id")}
	for name, field := range m.fields() {
		*field = attribute.TextOf(object, name)
	}
	m.Leftovers, _ = attribute.Texts(object, "leftover_ids")
	return m
}

// recorded is the assignment that state describes. Its place comes from the ID.
func (m *assignmentState) recorded() (roles.Assignment, error) {
	at, err := parseAssignmentID(m.ID)
	a := m.wanted(guidIn(m.RoleID))
	a.Scope, a.Name, a.Tenant = at.Scope, at.Name, at.Tenant
	return a, err
}

// wanted is the assignment that a plan describes, once its role is known.
func (m *assignmentState) wanted(role string) roles.Assignment {
	principalType, _ := parsePrincipalType(m.PrincipalType)
	return roles.Assignment{
		Scope: effectiveScope(scopeIn(m.Scope), role), Name: guidIn(m.Name), Role: role, Principal: guidIn(m.Principal),
		PrincipalType: principalType, Description: m.Description, Condition: m.Condition, ConditionVersion: m.ConditionVersion,
		DelegatedIdentity: strings.TrimSpace(m.Delegated),
	}
}

// namesRole reports whether the role is given by name. Under ignore_changes both are there, and the changed one counts.
func (m *assignmentState) namesRole(prior assignmentState) bool {
	return m.RoleName != "" && (m.RoleID == "" || prior.ID != "" && !sameName(m.RoleName, prior.RoleName))
}

// show makes the attributes describe the assignment, keeping each spelling that already does.
func (m *assignmentState) show(a roles.Assignment) {
	if at, err := parseAssignmentID(m.ID); err != nil || at.Name != a.Name || !at.Scope.Equal(a.Scope) {
		m.ID = assignmentID(a)
	}
	if m.Scope == "" || !effectiveScope(scopeIn(m.Scope), a.Role).Equal(a.Scope) {
		respell(&m.Scope, a.Scope.String(), sameScope)
	}
	if m.RoleID != "" && guidIn(m.RoleID) != a.Role {
		m.RoleName = ""
	}
	respell(&m.EffectiveScope, a.Scope.String(), sameScope)
	respell(&m.Name, a.Name, sameGUID)
	respell(&m.RoleID, roles.DefinitionID(a.Scope, a.Role), sameGUID)
	respell(&m.Principal, a.Principal, sameGUID)
	respell(&m.PrincipalType, a.PrincipalType, sameName)
	respell(&m.Delegated, a.DelegatedIdentity, resourceid.Equal)
	respell(&m.Condition, a.Condition, sameCondition)
	m.Description, m.ConditionVersion = a.Description, a.ConditionVersion
}

// hold records every assignment that the resource is responsible for: the first as itself, the others as leftovers.
func (m *assignmentState) hold(assignments []roles.Assignment) {
	m.show(assignments[0])
	m.Leftovers = nil
	for _, leftover := range assignments[1:] {
		m.Leftovers = append(m.Leftovers, assignmentID(leftover))
	}
}

func (m *assignmentState) save(d *schema.ResourceData) error {
	d.SetId(m.ID)
	texts := map[string]string{}
	for name, field := range m.fields() {
		texts[name] = *field
	}
	// azurerm plans an update for a computed string that is null.
	return errors.Join(setTexts(d, texts), attribute.Set(d, attribute.Values{"condition_version": m.ConditionVersion, "leftover_ids": m.Leftovers}))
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
	state.DefaultToEmpty("leftover_ids")
	return nil
}
