package armsim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

func (k policyKind) notFound(name string) *reply {
	return refuse(http.StatusNotFound, k.code+"NotFound", "The %s '%s' could not be found.", k.noun, name)
}

// requirePolicyScope lets anyone read the built-ins, which live at "/".
func (c *call) requirePolicyScope(kind policyKind, verb string) *reply {
	if c.scope.key == "/" && verb == "read" {
		return nil
	}
	if refusal := c.require(kind.resourceType()+"/"+verb, c.scope); refusal != nil {
		return refusal
	}
	if c.scope.node() == "/" || kind != assignmentKind && c.scope.key != c.scope.node() {
		return invalid("InvalidPolicyScope", "A %s cannot be at the scope '%s'.", kind.noun, c.scope.text)
	}
	return nil
}

func (c *call) readPolicy(kind policyKind) (*policy, *reply) {
	if refusal := c.requirePolicyScope(kind, "read"); refusal != nil {
		return nil, refusal
	}
	p := c.policies[kind].seen(kind.id(c.scope, c.names["name"]), c)
	if p == nil {
		return nil, kind.notFound(c.names["name"])
	}
	return p, nil
}

func (k policyKind) get(c *call) *reply {
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	return ok(c.renderPolicy(p))
}

func (c *call) renderPolicy(p *policy) json.RawMessage {
	version := c.Query.Get("api-version")
	predatesInstanceID := p.kind == assignmentKind && version != "" && version < "2024"
	if p.kind == definitionKind || !predatesInstanceID && !c.Query.Has("$expand") {
		return p.body
	}
	properties := p.properties()
	if predatesInstanceID {
		properties = properties.without("instanceId")
	}
	if p.kind == setKind {
		properties = properties.with("policyDefinitions", mapped(properties.children("policyDefinitions"), c.expandVersions))
	} else {
		properties = c.expandVersions(properties)
	}
	return encode(p.document().with("properties", properties))
}

func (c *call) expandVersions(reference object) object {
	expand := strings.Split(strings.ReplaceAll(c.Query.Get("$expand"), " ", ""), ",")
	target := c.findPolicy(reference.text("policyDefinitionId"))
	if target != nil && containsFold(expand, "LatestDefinitionVersion") {
		reference = reference.with("latestDefinitionVersion", target.version)
	}
	if target != nil && containsFold(expand, "EffectiveDefinitionVersion") {
		effective, _ := target.pinned(reference.text("definitionVersion"))
		reference = reference.with("effectiveDefinitionVersion", cmp.Or(effective, target.version))
	}
	return reference
}

func (k policyKind) list(c *call) *reply {
	if refusal := c.requirePolicyScope(k, "read"); refusal != nil {
		return refusal
	}
	condition := c.Query.Get("$filter")
	if strings.EqualFold(condition, "atExactScope()") {
		return paged(c, c.policies[k].seenIn(atScope(c.scope.key), c), c.renderPolicy)
	}
	if k == assignmentKind {
		return c.listAssignments(condition)
	}
	found := atAndAbove(c, c.policies[k]) // The built-ins come first.
	if policyType, is := equalsFilter(condition, "policyType"); is {
		found = filter(found, func(p *policy) bool { return strings.EqualFold(p.policyType, policyType) })
	} else if category, is := equalsFilter(condition, "category"); is {
		found = filter(found, func(p *policy) bool { return strings.EqualFold(p.category, category) })
	} else if condition != "" {
		return c.filterNotModelled()
	}
	return paged(c, found, c.renderPolicy)
}

func (c *call) listAssignments(condition string) *reply {
	assignments := c.policies[assignmentKind]
	found := atAndAbove(c, assignments)
	id, byDefinition := equalsFilter(condition, "policyDefinitionId")
	switch {
	case strings.EqualFold(condition, "atScope()"):
	case byDefinition:
		found = filter(append(found, beneath(c, assignments)...), func(p *policy) bool { return userOf(p.uses[0]) == userOf(id) })
	case condition != "":
		return c.filterNotModelled()
	case c.scope.group != "":
		return invalid("FilterNotFound", "A filter is required to list the policy assignments of a management group. Use 'atScope()'.")
	default:
		found = append(found, beneath(c, assignments)...)
	}
	return paged(c, found, c.renderPolicy)
}

// renderVersion shows the current content for a version whose own is not known.
func renderVersion(p *policy, version string) json.RawMessage {
	content := cmp.Or(p.history()[version], p)
	properties := content.properties().without("versions").with("version", version)
	return encode(content.document().with("properties", properties).
		with("id", p.id()+"/versions/"+version).with("type", p.kind.resourceType()+"/versions").with("name", version))
}

func (k policyKind) listVersions(c *call) *reply {
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	return paged(c, newestFirst(p.history()), func(version string) json.RawMessage { return renderVersion(p, version) })
}

func (k policyKind) getVersion(c *call) *reply {
	if c.scope.group != "" && c.groups.get(c.scope.group) == nil {
		return k.notFound(c.names["name"]) // Unlike other calls under a missing group.
	}
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	version := fold(c.names["version"])
	if _, exists := p.history()[version]; !exists {
		return k.notFound(p.name + "/versions/" + version)
	}
	return ok(renderVersion(p, version))
}
