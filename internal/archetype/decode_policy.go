package archetype

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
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
func armBody(n document.Node, resourceType string, extra ...string) func(string) document.Node {
	field := n.Fields(append(extra, "name", "type", "properties", "id", "apiVersion", "scope", "dependsOn", "systemData", "comments")...)
	field("type").OneOf(resourceType)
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
	references []definitionReference
	groups     []PolicyGroup
}

// definitionReference is an item of a set's policyDefinitions.
type definitionReference struct {
	target       reference
	fields       map[string]any // In Azure's form, without the definition's ID.
	parameters   policyjson.Value
	parametersAt Place
}

// reference is a definition's or a set's ID as a file spells it.
type reference struct {
	given string
	id    resourceid.ID
	at    Place
}

func decodeReference(n document.Node, types ...string) reference {
	given := n.RequiredString()
	id, err := resourceid.Parse(given)
	if given != "" && (err != nil || !slices.ContainsFunc(types, id.HasType)) {
		n.Errorf("%q is not an ID of the type %s.", given, strings.Join(types, " or "))
		given = ""
	}
	return reference{given: given, id: id, at: n.At}
}

func decodePolicy(n document.Node, resourceType string, extra ...string) (policy, func(string) document.Node) {
	field := armBody(n, resourceType)
	property := field("properties").Fields(append(extra, "displayName", "description", "policyType", "metadata", "parameters", "version", "versions")...)
	name := field("name").RequiredString()
	p := policy{
		named: named{name, property("version").AsString()},
		at:    n.At,
		header: PolicyHeader{
			Name:        name,
			PolicyType:  "Custom",
			DisplayName: cmp.Or(property("displayName").AsString(), name),
			Description: property("description").AsString(),
			Metadata:    property("metadata").ObjectJSON(),
			Parameters:  property("parameters").ObjectJSON(),
		},
		declarations: policyjson.FromNative(property("parameters").Value),
		declaredAt:   property("parameters").At,
	}
	if given := property("policyType").AsString(); given != "" && !strings.EqualFold(given, p.header.PolicyType) {
		property("policyType").Warnf("This is deployed as Custom: only Microsoft can create a policy of the type %q.", given)
	}
	for _, declaration := range property("parameters").Entries() {
		declaration.AsObject()
	}
	return p, property
}

func decodeDefinition(n document.Node, _ *library.File) *definition {
	p, property := decodePolicy(n, definitionType, "mode", "policyRule")
	rule := property("policyRule")
	d := &definition{policy: p, mode: cmp.Or(strings.TrimSpace(property("mode").AsString()), "Indexed"), ruleJSON: rule.ObjectJSON(), rule: policyjson.FromNative(rule.Value), ruleAt: rule.At}
	if mode, ok := document.FindName(resourceManagerModes, d.mode); ok {
		d.mode = mode
	}
	if d.ruleJSON == "" {
		rule.Errorf("A value is required.")
	}
	return d
}

var resourceManagerModes = []string{"All", "Indexed"}

func decodeSet(n document.Node, _ *library.File) *policySet {
	p, property := decodePolicy(n, setType, "policyDefinitions", "policyDefinitionGroups")
	s := &policySet{
		policy:     p,
		references: document.Each(property("policyDefinitions"), decodeDefinitionReference),
		groups:     document.Each(property("policyDefinitionGroups"), decodePolicyGroup),
	}
	if len(s.references) == 0 {
		property("policyDefinitions").Errorf("A set needs at least one policy definition reference.")
	}
	return s
}

func decodeDefinitionReference(n document.Node) definitionReference {
	optional := []string{"policyDefinitionReferenceId", "definitionVersion", "parameters", "groupNames"}
	field := n.Fields(append(optional, "policyDefinitionId", "comment", "latestDefinitionVersion", "effectiveDefinitionVersion")...)
	ref := definitionReference{
		target:       decodeReference(field("policyDefinitionId"), definitionType),
		fields:       map[string]any{},
		parameters:   policyjson.FromNative(field("parameters").Value),
		parametersAt: field("parameters").At,
	}
	for _, key := range optional {
		if value := field(key).Value; value != nil && value != "" { // Azure refuses an empty version.
			ref.fields[key] = value
		}
	}
	return ref
}

func decodePolicyGroup(n document.Node) PolicyGroup {
	field := n.Fields("name", "displayName", "category", "description", "additionalMetadataId")
	return PolicyGroup{
		Name:                 field("name").RequiredString(),
		DisplayName:          field("displayName").AsString(),
		Category:             field("category").AsString(),
		Description:          field("description").AsString(),
		AdditionalMetadataID: field("additionalMetadataId").AsString(),
	}
}
