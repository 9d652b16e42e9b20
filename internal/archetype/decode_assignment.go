package archetype

import (
	"cmp"
	"reflect"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// assignment is an assignment file.
type assignment struct {
	named
	at         Place
	body       PolicyAssignment // What does not depend on the group or its settings.
	target     reference
	parameters []parameter
	scope      string // As the file gives it; "" if it leaves that to the group.
}

func (r *resolver) decodeAssignment(n node, f *file) *assignment {
	field := armBody(n, assignmentType, "location", "identity", "sku")
	property := field("properties").fields("displayName", "description", "policyDefinitionId", "definitionVersion",
		"enforcementMode", "parameters", "metadata", "scope", "notScopes", "nonComplianceMessages", "overrides", "resourceSelectors",
		"instanceId", "latestDefinitionVersion", "effectiveDefinitionVersion")
	name := field("name").requiredText()
	a := &assignment{
		named:  named{name: name},
		at:     n.at,
		target: decodeReference(property("policyDefinitionId"), definitionType, setType),
		scope:  cmp.Or(property("scope").text(), field("scope").text()),
		body: PolicyAssignment{
			Name:              name,
			DisplayName:       cmp.Or(property("displayName").text(), name),
			Description:       property("description").text(),
			DefinitionVersion: property("definitionVersion").text(),
			Location:          field("location").text(),
			Enforce:           property("enforcementMode").oneOf(enforced, notEnforced) != notEnforced,
			Metadata:          property("metadata").objectJSON(),
			NotScopes:         property("notScopes").texts(),
			Identity:          decodeIdentity(field("identity")),
			Messages:          each(property("nonComplianceMessages"), decodeMessage),
			Overrides:         each(property("overrides"), decodeEffectOverride),
			ResourceSelectors: each(property("resourceSelectors"), decodeResourceSelector),
		},
	}
	if f.format == ALZ && a.body.Location != "" || a.body.Location == "" && len(a.body.Identity) > 0 {
		if own := regionOf(a.body.Location); r.location != "" && own != "" && own != r.location && own != placeholderRegion {
			field("location").warnf("The location %q is not used: in an ALZ file, default_location replaces it. Write %s.", a.body.Location, locationPlaceholder)
		}
		a.body.Location = cmp.Or(r.location, a.body.Location)
	}
	if f.format == ALZ && (a.scope == scopePlaceholder || isPlaceholderGroup(a.scope)) {
		a.scope = ""
	}
	for _, entry := range property("parameters").entries() {
		var value node
		if _, isObject := entry.value.(map[string]any); isObject {
			value = entry.fields("value")("value")
		}
		if !value.isSet() {
			entry.errorf(`A parameter in an assignment file is written as {"value": ...}, and the value cannot be null.`)
			continue
		}
		p := newParameter(entry.key, value.value, n.at)
		p.placeholder = p.placeholder || f.format == ALZ && unrenderedVariable.MatchString(p.json)
		a.parameters = append(a.parameters, p)
	}
	return a
}

// assignmentFor is seenFrom with a short cut. Nearly every CAF assignment mentions the current group once, as its
// scope. When a rendering shows that, no other group needs one.
func (r *resolver) assignmentFor(e *entry[*assignment], g *group) *assignment {
	a := e.seenFrom(r, g)
	if a != e.value && a.scope != e.value.scope && r.groupReferences(e.file) == 1 && resourceid.Equal(a.scope, g.id) {
		first := *e.value
		if first.scope = a.scope; reflect.DeepEqual(&first, a) { // A YAML alias can carry the one mention elsewhere.
			a.scope = ""
			e.value, e.fixed = a, true
		}
	}
	return a
}

func decodeIdentity(n node) []Identity {
	field := n.fields("type", "userAssignedIdentities", "principalId", "tenantId")
	identity := Identity{Type: field("type").oneOf("None", "SystemAssigned", "UserAssigned")}
	for _, entry := range field("userAssignedIdentities").entries() {
		identity.IDs = append(identity.IDs, entry.key)
	}
	if isUserAssigned := identity.Type == "UserAssigned"; isUserAssigned && len(identity.IDs) != 1 || !isUserAssigned && len(identity.IDs) > 0 {
		n.errorf("The type UserAssigned takes exactly one entry in userAssignedIdentities, and the other types none.")
	}
	if identity.Type == "" || identity.Type == "None" {
		return []Identity{}
	}
	return []Identity{identity}
}

func decodeMessage(n node) Message {
	field := n.fields("message", "policyDefinitionReferenceId")
	return Message{Content: field("message").requiredText(), ReferenceID: field("policyDefinitionReferenceId").text()}
}

func decodeEffectOverride(n node) EffectOverride {
	field := n.fields("kind", "value", "selectors")
	value := field("value").requiredText()
	// The assignment resource has no kind: it tells the two apart by the value.
	switch kind, versionErr := field("kind").oneOf("policyEffect", "definitionVersion"), policyjson.CheckVersion(value); {
	case kind == "definitionVersion" && versionErr != nil:
		field("value").errorf("An override of the kind %q takes a version: %v.", kind, versionErr)
	case kind == "policyEffect" && versionErr == nil:
		field("value").errorf(`%q is a version, not an effect. Did you mean the kind "definitionVersion"?`, value)
	}
	return EffectOverride{Value: value, Selectors: each(field("selectors"), decodeSelector)}
}

func decodeResourceSelector(n node) ResourceSelector {
	field := n.fields("name", "selectors")
	return ResourceSelector{Name: field("name").requiredText(), Selectors: each(field("selectors"), decodeSelector)}
}

// decodeSelector reads Azure's notIn, and also not_in, which is the only spelling that the CAF module reads.
func decodeSelector(n node) Selector {
	field := n.fields("kind", "in", "notIn", "not_in")
	return Selector{Kind: field("kind").text(), In: field("in").texts(), NotIn: append(field("notIn").texts(), field("not_in").texts()...)}
}
