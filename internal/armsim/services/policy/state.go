package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

func (s *Store) seedState(state arm.State) error {
	for _, policyType := range policyTypes {
		for _, a := range state[policyType] {
			if err := s.seedPolicy(a); err != nil {
				return fmt.Errorf("seeding %s: %w", a.Text("id"), err)
			}
		}
	}
	return nil
}

// restored is a value that Azure generates, as a Terraform state has it. For any other request it is empty.
func (c *call) restored(sent rawjson.Object, name string) string {
	if !c.Restoring {
		return ""
	}
	return sent.Text(name)
}

// policyTypes are azurerm's, each after those that it can refer to.
var policyTypes = []string{
	"azurerm_policy_definition", "azurerm_policy_set_definition", "azurerm_management_group_policy_set_definition",
	"azurerm_management_group_policy_assignment", "azurerm_subscription_policy_assignment",
	"azurerm_resource_group_policy_assignment", "azurerm_resource_policy_assignment",
	"azurerm_management_group_policy_exemption", "azurerm_subscription_policy_exemption",
	"azurerm_resource_group_policy_exemption", "azurerm_resource_policy_exemption",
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
	"version": "definitionVersion", "exemption_category": "exemptionCategory", "expires_on": "expiresOn",
	"policy_assignment_id": assignmentIDKey, "policy_definition_reference_ids": referenceIDsKey,
}

// propertiesFromState renames attributes and nested blocks, and leaves out the empty ones.
func propertiesFromState(a rawjson.Object) rawjson.Object {
	properties := rawjson.Object{}
	for _, f := range a {
		name := stateNames[f.Name]
		switch blocks := a.Children(f.Name); {
		case name == "" || slices.Contains([]string{`null`, `""`, `[]`}, string(rawjson.Encode(f.Value))):
		case slices.Contains([]string{"metadata", "parameters", "policyRule"}, name):
			properties = properties.With(name, arm.TextOrJSON(a.Text(f.Name)))
		case len(blocks) > 0 && blocks[0] != nil:
			properties = properties.With(name, lists.Map(blocks, propertiesFromState))
		default:
			properties = properties.With(name, f.Value)
		}
	}
	return properties
}

func (s *Store) seedPolicy(a rawjson.Object) error {
	_, at, _ := parsePolicyID(a.Text("id"))
	s.tenant.AddMissingNodes(at.Text)
	properties := propertiesFromState(a.Without("name"))
	if string(a.Get("enforce")) == "false" {
		properties = properties.With("enforcementMode", "DoNotEnforce")
	}
	document := rawjson.Object{}.With("location", a.Text("location"))
	for _, identity := range a.Children("identity") {
		userAssigned := rawjson.Object{}
		for _, id := range identity.Texts("identity_ids") {
			userAssigned = userAssigned.With(id, rawjson.Object{})
		}
		document = document.With("identity", rawjson.Object{}.With("type", identity.Text("type")).
			With("principalId", identity.Text("principal_id")).With("userAssignedIdentities", userAssigned))
	}
	creator := cmp.Or(properties.Child("metadata").Text("createdBy"), arm.CallerID)
	return s.tenant.Restore(creator, a.Text("id"), string(rawjson.Encode(document.With("properties", properties))))
}
