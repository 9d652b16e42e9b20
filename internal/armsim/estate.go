package armsim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// seeded is what Azure would generate for a policy object, fixed because a state file already holds it.
type seeded struct{ createdOn, principalID string }

// stateObject is one resource instance in a Terraform state.
type stateObject struct {
	kind       string
	attributes object
}

// SeedEstate adds the objects that a Terraform state of azurerm 3.x or 4.x describes, with its GUIDs, reference IDs and
// creation stamps. It takes the types that azscope stands in for and ignores others.
func (t *Tenant) SeedEstate(state []byte) error {
	var file struct {
		Resources []struct {
			Mode, Type string
			Instances  []struct{ Attributes object }
		}
	}
	if err := json.Unmarshal(state, &file); err != nil {
		return fmt.Errorf("reading the state: %w", err)
	}
	var objects []stateObject
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			if resource.Mode == "managed" && strings.HasPrefix(resource.Type, "azurerm_") {
				objects = append(objects, stateObject{resource.Type, instance.Attributes})
			}
		}
	}
	ofKind := func(suffix string) []object {
		matching := filter(objects, func(o stateObject) bool { return strings.HasSuffix(o.kind, suffix) })
		return mapped(matching, func(o stateObject) object { return o.attributes })
	}

	if err := t.seedHierarchy(ofKind("azurerm_management_group"), ofKind("azurerm_management_group_subscription_association")); err != nil {
		return err
	}
	for _, role := range ofKind("azurerm_role_definition") {
		t.AddRole(roleFromState(role))
	}
	for _, grant := range ofKind("azurerm_role_assignment") {
		t.AddGrant(grantFromState(grant))
	}
	for _, a := range slices.Concat(ofKind("azurerm_policy_definition"), ofKind("_policy_set_definition"), ofKind("_policy_assignment")) {
		if err := t.seedPolicy(a); err != nil {
			return fmt.Errorf("seeding %s: %w", a.text("id"), err)
		}
	}
	return nil
}

func (t *Tenant) seedHierarchy(groups, associations []object) error {
	for _, a := range groups {
		t.AddGroup(a.text("name"), "")
		t.RenameGroup(a.text("name"), a.text("display_name"))
	}
	// A parent that the state only refers to goes under the root.
	existing := func(id string) string {
		if _, found := t.Group(cmp.Or(id, TenantID)); !found {
			t.AddGroup(lastSegment(id), "")
		}
		return id
	}
	for _, a := range groups {
		body := encode(map[string]string{"parentGroupId": existing(a.text("parent_management_group_id"))})
		if _, err := t.Do(CallerID, http.MethodPatch, a.text("id"), string(body)); err != nil {
			return fmt.Errorf("seeding %s: %w", a.text("id"), err)
		}
		for _, guid := range a.texts("subscription_ids") {
			t.Place(guid, a.text("name"))
		}
	}
	for _, a := range associations {
		t.Place(a.text("subscription_id"), existing(a.text("management_group_id")))
	}
	return nil
}

func roleFromState(a object) Role {
	return Role{
		ID: a.text("role_definition_id"), Name: a.text("name"), Description: a.text("description"), AssignableScopes: a.texts("assignable_scopes"),
		Permissions: mapped(a.children("permissions"), func(p object) Permission {
			return Permission{
				Actions: p.texts("actions"), NotActions: p.texts("not_actions"),
				DataActions: p.texts("data_actions"), NotDataActions: p.texts("not_data_actions"),
			}
		}),
	}
}

func grantFromState(a object) Grant {
	return Grant{
		Name: a.text("name"), Scope: a.text("scope"), RoleID: a.text("role_definition_id"),
		PrincipalID: a.text("principal_id"), PrincipalType: a.text("principal_type"), Description: a.text("description"),
		Condition: a.text("condition"), ConditionVersion: a.text("condition_version"),
		DelegatedManagedIdentityResourceID: a.text("delegated_managed_identity_resource_id"),
	}
}

// stateNames gives Azure's name for each of azurerm's policy attributes that it sends.
var stateNames = map[string]string{
	"additional_metadata_resource_id": "additionalMetadataId", "category": "category", "content": "message",
	"description": "description", "display_name": "displayName", "in": "in", "kind": "kind", "metadata": "metadata",
	"mode": "mode", "name": "name", "non_compliance_message": "nonComplianceMessages", "not_in": "notIn",
	"not_scopes": "notScopes", "overrides": "overrides", "parameter_values": "parameters", "parameters": "parameters",
	"policy_definition_group": "policyDefinitionGroups", "policy_definition_id": "policyDefinitionId",
	"policy_definition_reference": "policyDefinitions", "policy_definition_reference_id": referenceIDKey,
	"policy_group_names": "groupNames", "policy_rule": "policyRule", "policy_type": "policyType",
	"reference_id": referenceIDKey, "resource_selectors": "resourceSelectors", "selectors": "selectors", "value": "value",
	"version": "definitionVersion",
}

// propertiesFromState renames attributes and nested blocks, and leaves out the empty ones.
func propertiesFromState(a object) object {
	properties := object{}
	for _, f := range a {
		name := stateNames[f.name]
		switch blocks := a.children(f.name); {
		case name == "" || slices.Contains([]string{`null`, `""`, `[]`}, string(encode(f.value))):
		case slices.Contains([]string{"metadata", "parameters", "policyRule"}, name):
			properties = properties.with(name, textOrJSON(a.text(f.name)))
		case len(blocks) > 0 && blocks[0] != nil:
			properties = properties.with(name, mapped(blocks, propertiesFromState))
		default:
			properties = properties.with(name, f.value)
		}
	}
	return properties
}

func (t *Tenant) seedPolicy(a object) error {
	properties := propertiesFromState(a.without("name"))
	if string(a.get("enforce")) == "false" {
		properties = properties.with("enforcementMode", "DoNotEnforce")
	}
	stamps := properties.child("metadata")
	fixed, document := seeded{createdOn: stamps.text("createdOn")}, object{}.with("location", a.text("location"))
	for _, identity := range a.children("identity") {
		userAssigned := object{}
		for _, id := range identity.texts("identity_ids") {
			userAssigned = userAssigned.with(id, object{})
		}
		document = document.with("identity", object{}.with("type", identity.text("type")).with("userAssignedIdentities", userAssigned))
		fixed.principalID = identity.text("principal_id")
	}
	_, err := t.do(cmp.Or(stamps.text("createdBy"), CallerID), http.MethodPut, a.text("id"), string(encode(document.with("properties", properties))), fixed)
	return err
}
