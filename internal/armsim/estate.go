package armsim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// seeded is what Azure would generate for a policy object, fixed because a state file already holds it.
type seeded struct{ createdOn, principalID string }

// policyTypes are azurerm's, each after those that it can refer to.
var policyTypes = []string{
	"azurerm_policy_definition", "azurerm_policy_set_definition", "azurerm_management_group_policy_set_definition",
	"azurerm_management_group_policy_assignment", "azurerm_subscription_policy_assignment",
	"azurerm_resource_group_policy_assignment", "azurerm_resource_policy_assignment",
}

// SeedEstate adds the objects that a Terraform state of azurerm 3.x or 4.x describes, with its GUIDs, reference IDs and
// creation stamps. It takes the types that azscope stands in for and ignores others. A group or subscription that the
// state only refers to goes under the root, unless the tenant has it.
func (t *Tenant) SeedEstate(state []byte) error {
	byType, err := objectsInState(state)
	if err != nil {
		return fmt.Errorf("reading the state: %w", err)
	}
	if err := t.seedHierarchy(byType["azurerm_management_group"], byType["azurerm_management_group_subscription_association"]); err != nil {
		return err
	}
	for _, role := range mapped(byType["azurerm_role_definition"], roleFromState) {
		t.addMissingNodes(role.AssignableScopes...)
		t.AddRole(role)
	}
	for _, grant := range mapped(byType["azurerm_role_assignment"], grantFromState) {
		t.addMissingNodes(grant.Scope)
		t.AddRoleAssignment(grant)
	}
	for _, policyType := range policyTypes {
		for _, a := range byType[policyType] {
			if err := t.seedPolicy(a); err != nil {
				return fmt.Errorf("seeding %s: %w", a.text("id"), err)
			}
		}
	}
	for _, a := range byType["azurerm_management_lock"] {
		t.addMissingNodes(a.text("scope"))
		t.AddLock(ManagementLock{a.text("scope"), a.text("name"), a.text("lock_level"), a.text("notes")})
	}
	return nil
}

// objectsInState gives the attributes of each current resource instance, by type.
func objectsInState(state []byte) (map[string][]object, error) {
	var file struct {
		Resources []struct {
			Mode, Type string
			Instances  []struct {
				Attributes object
				Deposed    string
			}
		}
	}
	if err := decodeFile(state, &file); err != nil {
		return nil, err
	}
	if file.Resources == nil {
		return nil, errors.New(`it has no "resources" list; give the output of terraform state pull`)
	}
	byType := map[string][]object{}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			if resource.Mode == "managed" && instance.Deposed == "" {
				byType[resource.Type] = append(byType[resource.Type], instance.Attributes)
			}
		}
	}
	return byType, nil
}

func (t *Tenant) seedHierarchy(groups, associations []object) error {
	for _, a := range groups {
		if problem := groupNameProblem(a.text("name")); problem != "" {
			return fmt.Errorf("seeding %s: %s", a.text("id"), problem)
		}
		t.addMissingNodes(GroupID(a.text("name")))
		t.RenameGroup(a.text("name"), a.text("display_name"))
	}
	for _, a := range groups {
		parent := a.text("parent_management_group_id")
		t.addMissingNodes(parent)
		body := encode(map[string]string{"parentGroupId": parent})
		if _, err := t.Do(CallerID, http.MethodPatch, GroupID(a.text("name")), string(body)); err != nil {
			return fmt.Errorf("seeding %s: %w", a.text("id"), err)
		}
		for _, guid := range a.texts("subscription_ids") {
			t.Place(guid, a.text("name"))
		}
	}
	for _, a := range associations {
		group := GroupID(lastSegment(a.text("management_group_id")))
		if parseScope(group).group == "" || !isGUID(lastSegment(a.text("subscription_id"))) {
			return fmt.Errorf("seeding %s: it needs a management_group_id and a subscription_id", a.text("id"))
		}
		t.addMissingNodes(group)
		t.Place(a.text("subscription_id"), group)
	}
	return nil
}

// addMissingNodes puts the group or subscription that holds each scope under the root, unless the tenant has it.
func (t *Tenant) addMissingNodes(scopes ...string) {
	defer t.lock()()
	for _, at := range mapped(scopes, parseScope) {
		switch name := lastSegment(at.text); {
		case at.group != "" && t.store.groups.get(name) == nil:
			t.store.touchGroup(group{name: name, displayName: name, parent: TenantID})
		case at.subscription != "" && t.store.subscriptions.get(at.subscription) == nil:
			t.store.place(newSubscription(at.subscription), TenantID, nil)
		}
	}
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

func grantFromState(a object) RoleAssignment {
	return RoleAssignment{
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
	_, at, _ := parsePolicyID(a.text("id"))
	t.addMissingNodes(at.text)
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
