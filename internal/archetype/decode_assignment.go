package archetype

import (
	"cmp"
	"reflect"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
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

func (r *resolver) decodeAssignment(n document.Node, f *library.File) *assignment {
	field := armBody(n, assignmentType, "location", "identity", "sku")
	property := field("properties").Fields("displayName", "description", "policyDefinitionId", "definitionVersion",
		"enforcementMode", "parameters", "metadata", "scope", "notScopes", "nonComplianceMessages", "overrides", "resourceSelectors",
		"instanceId", "latestDefinitionVersion", "effectiveDefinitionVersion")
	name := field("name").RequiredString()
	a := &assignment{
		named:  named{name: name},
		at:     n.At,
		target: decodeReference(property("policyDefinitionId"), definitionType, setType),
		scope:  cmp.Or(property("scope").AsString(), field("scope").AsString()),
		body: PolicyAssignment{
			Name:              name,
			DisplayName:       cmp.Or(property("displayName").AsString(), name),
			Description:       property("description").AsString(),
			DefinitionVersion: property("definitionVersion").AsString(),
			Location:          field("location").AsString(),
			Enforce:           property("enforcementMode").OneOf(enforced, notEnforced) != notEnforced,
			Metadata:          property("metadata").ObjectJSON(),
			NotScopes:         property("notScopes").Strings(),
			Identity:          decodeIdentity(field("identity")),
			Messages:          document.Each(property("nonComplianceMessages"), decodeMessage),
			Overrides:         document.Each(property("overrides"), decodeEffectOverride),
			ResourceSelectors: document.Each(property("resourceSelectors"), decodeResourceSelector),
		},
	}
	if f.Format == ALZ && a.body.Location != "" || a.body.Location == "" && len(a.body.Identity) > 0 {
		if own := regionOf(a.body.Location); r.location != "" && own != "" && own != r.location && own != placeholderRegion {
			field("location").Warnf("The location %q is not used: in an ALZ file, default_location replaces it. Write %s.", a.body.Location, library.LocationPlaceholder)
		}
		a.body.Location = cmp.Or(r.location, a.body.Location)
	}
	if f.Format == ALZ && (a.scope == scopePlaceholder || isPlaceholderGroup(a.scope)) {
		a.scope = ""
	}
	for _, entry := range property("parameters").Entries() {
		var value document.Node
		if _, isObject := entry.Value.(map[string]any); isObject {
			value = entry.Fields("value")("value")
		}
		if !value.IsSet() {
			entry.Errorf(`A parameter in an assignment file is written as {"value": ...}, and the value cannot be null.`)
			continue
		}
		p := newParameter(entry.Key, value.Value, n.At)
		p.placeholder = p.placeholder || f.Format == ALZ && unrenderedVariable.MatchString(p.json)
		a.parameters = append(a.parameters, p)
	}
	return a
}

// assignmentFor is Entry.For with a short cut. Nearly every CAF assignment mentions the current group once, as its
// scope. When a rendering shows that, no other group needs one.
func (r *resolver) assignmentFor(e *library.Entry[*assignment], g *group) *assignment {
	a := e.For(g.forTemplates())
	if a != e.Value && a.scope != e.Value.scope && e.GroupReferences == 1 && resourceid.Equal(a.scope, g.id) {
		first := *e.Value
		if first.scope = a.scope; reflect.DeepEqual(&first, a) { // A YAML alias can carry the one mention elsewhere.
			a.scope = ""
			e.Value, e.GroupReferences = a, 0
		}
	}
	return a
}

func decodeIdentity(n document.Node) []Identity {
	field := n.Fields("type", "userAssignedIdentities", "principalId", "tenantId")
	identity := Identity{Type: field("type").OneOf("None", "SystemAssigned", "UserAssigned")}
	for _, entry := range field("userAssignedIdentities").Entries() {
		identity.IDs = append(identity.IDs, entry.Key)
	}
	if isUserAssigned := identity.Type == "UserAssigned"; isUserAssigned && len(identity.IDs) != 1 || !isUserAssigned && len(identity.IDs) > 0 {
		n.Errorf("The type UserAssigned takes exactly one entry in userAssignedIdentities, and the other types none.")
	}
	if identity.Type == "" || identity.Type == "None" {
		return []Identity{}
	}
	return []Identity{identity}
}

func decodeMessage(n document.Node) Message {
	field := n.Fields("message", "policyDefinitionReferenceId")
	return Message{Content: field("message").RequiredString(), ReferenceID: field("policyDefinitionReferenceId").AsString()}
}

func decodeEffectOverride(n document.Node) EffectOverride {
	field := n.Fields("kind", "value", "selectors")
	value := field("value").RequiredString()
	// The assignment resource has no kind: it tells the two apart by the value.
	switch kind, versionErr := field("kind").OneOf("policyEffect", "definitionVersion"), policyjson.CheckVersion(value); {
	case kind == "definitionVersion" && versionErr != nil:
		field("value").Errorf("An override of the kind %q takes a version: %v.", kind, versionErr)
	case kind == "policyEffect" && versionErr == nil:
		field("value").Errorf(`%q is a version, not an effect. Did you mean the kind "definitionVersion"?`, value)
	}
	return EffectOverride{Value: value, Selectors: document.Each(field("selectors"), decodeSelector)}
}

func decodeResourceSelector(n document.Node) ResourceSelector {
	field := n.Fields("name", "selectors")
	return ResourceSelector{Name: field("name").RequiredString(), Selectors: document.Each(field("selectors"), decodeSelector)}
}

// decodeSelector reads Azure's notIn, and also not_in, which is the only spelling that the CAF module reads.
func decodeSelector(n document.Node) Selector {
	field := n.Fields("kind", "in", "notIn", "not_in")
	return Selector{Kind: field("kind").AsString(), In: field("in").Strings(), NotIn: append(field("notIn").Strings(), field("not_in").Strings()...)}
}
