package archetype

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	definitionType = "Microsoft.Authorization/policyDefinitions"
	setType        = "Microsoft.Authorization/policySetDefinitions"
	assignmentType = "Microsoft.Authorization/policyAssignments"
	roleType       = "Microsoft.Authorization/roleDefinitions"
)

// armBody checks the outside of an ARM resource. Besides what is read, it allows what an export from Azure or a
// deployment template adds, none of which can be deployed.
func armBody(n node, resourceType string, extra ...string) func(string) node {
	field := n.fields(append(extra, "name", "type", "properties", "id", "apiVersion", "scope", "dependsOn", "systemData", "comments")...)
	field("type").oneOf(resourceType)
	return field
}

// policy is what definitions and sets have in common.
type policy struct {
	named
	at           Place
	header       PolicyHeader
	declarations policyjson.Value
	declaredAt   Place
}

type definition struct {
	policy
	mode     string
	rule     policyjson.Value
	ruleJSON string
	ruleAt   Place
}

type policySet struct {
	policy
	members []setMember
	groups  []PolicyGroup
}

type setMember struct {
	target       reference
	fields       map[string]any // In Azure's form, without the definition's ID.
	parameters   policyjson.Value
	parametersAt Place
}

// reference is a definition's or a set's ID as a file spells it.
type reference struct {
	text string
	id   resourceid.ID
	at   Place
}

func decodeReference(n node, types ...string) reference {
	text := n.requiredText()
	id, err := resourceid.Parse(text)
	if text != "" && (err != nil || !slices.ContainsFunc(types, id.HasType)) {
		n.errorf("%q is not an ID of the type %s.", text, strings.Join(types, " or "))
		text = ""
	}
	return reference{text: text, id: id, at: n.at}
}

func decodePolicy(n node, resourceType string, extra ...string) (policy, func(string) node) {
	field := armBody(n, resourceType)
	property := field("properties").fields(append(extra, "displayName", "description", "policyType", "metadata", "parameters", "version", "versions")...)
	name := field("name").requiredText()
	p := policy{
		named: named{name, property("version").text()},
		at:    n.at,
		header: PolicyHeader{
			Name:        name,
			PolicyType:  "Custom",
			DisplayName: cmp.Or(property("displayName").text(), name),
			Description: property("description").text(),
			Metadata:    property("metadata").objectJSON(),
			Parameters:  property("parameters").objectJSON(),
		},
		declarations: policyjson.FromNative(property("parameters").value),
		declaredAt:   property("parameters").at,
	}
	if given := property("policyType").text(); given != "" && !strings.EqualFold(given, p.header.PolicyType) {
		property("policyType").warnf("This is deployed as Custom: only Microsoft can create a policy of the type %q.", given)
	}
	for _, declaration := range property("parameters").entries() {
		as[map[string]any](declaration, "an object")
	}
	return p, property
}

func decodeDefinition(n node, _ *file) *definition {
	p, property := decodePolicy(n, definitionType, "mode", "policyRule")
	rule := property("policyRule")
	d := &definition{policy: p, mode: cmp.Or(property("mode").text(), "Indexed"), ruleJSON: rule.objectJSON(), rule: policyjson.FromNative(rule.value), ruleAt: rule.at}
	if mode, ok := findFold(resourceManagerModes, d.mode); ok {
		d.mode = mode
	}
	if d.ruleJSON == "" {
		rule.errorf("A value is required.")
	}
	return d
}

var resourceManagerModes = []string{"All", "Indexed"}

func decodeSet(n node, _ *file) *policySet {
	p, property := decodePolicy(n, setType, "policyDefinitions", "policyDefinitionGroups")
	s := &policySet{
		policy:  p,
		members: each(property("policyDefinitions"), decodeSetMember),
		groups:  each(property("policyDefinitionGroups"), decodePolicyGroup),
	}
	if len(s.members) == 0 {
		property("policyDefinitions").errorf("A set needs at least one member.")
	}
	return s
}

func decodeSetMember(n node) setMember {
	optional := []string{"policyDefinitionReferenceId", "definitionVersion", "parameters", "groupNames"}
	field := n.fields(append(optional, "policyDefinitionId", "comment", "latestDefinitionVersion", "effectiveDefinitionVersion")...)
	member := setMember{
		target:       decodeReference(field("policyDefinitionId"), definitionType),
		fields:       map[string]any{},
		parameters:   policyjson.FromNative(field("parameters").value),
		parametersAt: field("parameters").at,
	}
	for _, key := range optional {
		if value := field(key).value; value != nil && value != "" { // Azure refuses an empty version.
			member.fields[key] = value
		}
	}
	return member
}

func decodePolicyGroup(n node) PolicyGroup {
	field := n.fields("name", "displayName", "category", "description", "additionalMetadataId")
	return PolicyGroup{
		Name:                 field("name").requiredText(),
		DisplayName:          field("displayName").text(),
		Category:             field("category").text(),
		Description:          field("description").text(),
		AdditionalMetadataID: field("additionalMetadataId").text(),
	}
}
