package policy

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

func (k policyKind) notFound(name string) *arm.Reply {
	return arm.Refuse(http.StatusNotFound, k.code+"NotFound", "The %s '%s' could not be found.", k.noun, name)
}

// requirePolicyScope lets anyone read the built-ins, which live at "/".
func (c *call) requirePolicyScope(kind policyKind, verb string) *arm.Reply {
	if c.Scope.Key == "/" && verb == "read" {
		return nil
	}
	if refusal := c.Require(kind.resourceType()+"/"+verb, c.Scope); refusal != nil {
		return refusal
	}
	if c.Scope.Node() == "/" || (kind == definitionKind || kind == setKind) && c.Scope.Key != c.Scope.Node() {
		return arm.Invalid("InvalidPolicyScope", "A %s cannot be at the scope '%s'.", kind.noun, c.Scope.Text)
	}
	return nil
}

func (c *call) readPolicy(kind policyKind) (*policy, *arm.Reply) {
	if refusal := c.requirePolicyScope(kind, "read"); refusal != nil {
		return nil, refusal
	}
	p := c.policies[kind].Seen(kind.id(c.Scope, c.Names["name"]), c)
	if p == nil {
		return nil, kind.notFound(c.Names["name"])
	}
	return p, nil
}

func (k policyKind) get(c *call) *arm.Reply {
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	return arm.OK(c.renderPolicy(p))
}

func (c *call) renderPolicy(p *policy) json.RawMessage {
	version := c.Query.Get("api-version")
	predatesInstanceID := p.kind == assignmentKind && version != "" && version < "2024"
	if p.kind == definitionKind || !predatesInstanceID && !c.Query.Has("$expand") {
		return p.body
	}
	properties := p.properties()
	if predatesInstanceID {
		properties = properties.Without("instanceId")
	}
	if p.kind == setKind {
		properties = properties.With("policyDefinitions", lists.Map(properties.Children("policyDefinitions"), c.expandVersions))
	} else {
		properties = c.expandVersions(properties)
	}
	return rawjson.Encode(p.document().With("properties", properties))
}

func (c *call) expandVersions(reference rawjson.Object) rawjson.Object {
	expand := strings.Split(strings.ReplaceAll(c.Query.Get("$expand"), " ", ""), ",")
	target := c.findPolicy(reference.Text("policyDefinitionId"))
	if target != nil && lists.ContainsFold(expand, "LatestDefinitionVersion") {
		reference = reference.With("latestDefinitionVersion", target.version)
	}
	if target != nil && lists.ContainsFold(expand, "EffectiveDefinitionVersion") {
		effective, _ := target.selectVersion(reference.Text("definitionVersion"))
		reference = reference.With("effectiveDefinitionVersion", cmp.Or(effective, target.version))
	}
	return reference
}

func (k policyKind) list(c *call) *arm.Reply {
	if refusal := c.requirePolicyScope(k, "read"); refusal != nil {
		return refusal
	}
	condition := c.Query.Get("$filter")
	if strings.EqualFold(condition, "atExactScope()") {
		return arm.Paged(c.Call, c.policies[k].SeenIn(arm.AtScope(c.Scope.Key), c), c.renderPolicy)
	}
	if k == assignmentKind {
		return c.listAssignments(condition)
	}
	found := arm.AtAndAbove(c.Call, c.policies[k]) // The built-ins come first.
	if policyType, is := arm.EqualsFilter(condition, "policyType"); is {
		found = lists.Filter(found, func(p *policy) bool { return strings.EqualFold(p.policyType, policyType) })
	} else if category, is := arm.EqualsFilter(condition, "category"); is {
		found = lists.Filter(found, func(p *policy) bool { return strings.EqualFold(p.category, category) })
	} else if condition != "" {
		return c.FilterNotModelled()
	}
	return arm.Paged(c.Call, found, c.renderPolicy)
}

func (c *call) listAssignments(condition string) *arm.Reply {
	assignments := c.policies[assignmentKind]
	found := arm.AtAndAbove(c.Call, assignments)
	id, byDefinition := arm.EqualsFilter(condition, "policyDefinitionId")
	switch {
	case strings.EqualFold(condition, "atScope()"):
	case byDefinition:
		found = lists.Filter(append(found, arm.Beneath(c.Call, assignments)...), func(p *policy) bool { return userOf(p.uses[0]) == userOf(id) })
	case condition != "":
		return c.FilterNotModelled()
	case c.Scope.Group != "":
		return arm.Invalid("FilterNotFound", "A filter is required to list the policy assignments of a management group. Use 'atScope()'.")
	default:
		found = append(found, arm.Beneath(c.Call, assignments)...)
	}
	return arm.Paged(c.Call, found, c.renderPolicy)
}

// renderVersion shows the current content for a version whose own is not known.
func renderVersion(p *policy, version string) json.RawMessage {
	content := cmp.Or(p.history()[version], p)
	properties := content.properties().Without("versions").With("version", version)
	return rawjson.Encode(content.document().With("properties", properties).
		With("id", p.id()+"/versions/"+version).With("type", p.kind.resourceType()+"/versions").With("name", version))
}

func (k policyKind) listVersions(c *call) *arm.Reply {
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	return arm.Paged(c.Call, newestFirst(p.history()), func(version string) json.RawMessage { return renderVersion(p, version) })
}

func (k policyKind) getVersion(c *call) *arm.Reply {
	if c.Scope.Group != "" && c.Groups.Get(c.Scope.Group) == nil {
		return k.notFound(c.Names["name"]) // Unlike other calls under a missing group.
	}
	p, refusal := c.readPolicy(k)
	if refusal != nil {
		return refusal
	}
	version := arm.Fold(c.Names["version"])
	if versionNumbers(version) == nil || strings.Contains(version, "-") {
		return arm.Invalid("Invalid"+k.code+"Version", "The version '%s' does not have the form 'major.minor.patch'.", c.Names["version"])
	}
	if _, exists := p.history()[version]; !exists {
		return k.notFound(p.name + "/versions/" + version)
	}
	return arm.OK(renderVersion(p, version))
}
