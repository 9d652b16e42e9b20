package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const assignmentArgument = "policy_assignment_id"

// attachment is what exemptions and remediation tasks share: a name, a scope at any level, and the assignment that they point at.
type attachment struct {
	// kind is the end of the type names, such as "exemption".
	kind, resourceType string
	maxName            int
	bannedInName       string

	scope scopeArgument
}

// serveAttachment serves a resource under its own name, and azurerm's for each level.
func serveAttachment[T any](a attachment, build func(attachment) lifecycle.Resource[T]) map[string]protocol.Resource {
	suffix := "_policy_" + a.kind
	scopes := map[lifecycle.Name]scopeArgument{
		{Type: "azscope" + suffix}:                  anyScope,
		{Type: "azurerm_management_group" + suffix}: groupScope,
		{Type: "azurerm_subscription" + suffix}:     subscriptionScope,
		{Type: "azurerm_resource_group" + suffix}:   resourceGroupScope,
		// azurerm takes a subscription or a resource group here too.
		{Type: "azurerm_resource" + suffix}: {name: resourceScope.name, description: resourceScope.description, parse: policies.ParseScope},
	}
	return lifecycle.Serve(func(name lifecycle.Name) lifecycle.Resource[T] {
		a.scope = scopes[name]
		r := build(a)
		attribute.Merged(r.Fields, attribute.Fields{
			"name": attribute.RequiredString(fmt.Sprintf("The last part of the ID, in up to %d characters. A change other than of letter case replaces it.", a.maxName),
				attribute.Valid("name", a.parseName)),
			a.scope.name: attribute.RequiredString(a.scope.description+replaces, attribute.Valid("scope", a.scope.parse)),
		})
		attribute.Merged(r.Spellings.Strings, map[string]func(string) string{
			"name": lifecycle.NameSpelling, a.scope.name: lifecycle.IDSpelling(a.scope.parse), assignmentArgument: resourceid.Key,
		})
		r.Identity, r.ForceNew, r.Convert = []string{"name", a.scope.name}, append(r.ForceNew, "name", a.scope.name), a.convert
		return r
	}, slices.Collect(maps.Keys(scopes))...)
}

func (a attachment) parseName(value string) (string, error) {
	name := strings.TrimSpace(value)
	if strings.ContainsAny(name, a.bannedInName) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("%q holds a control character or one of %s, which Azure refuses", value, a.bannedInName)
	}
	return name, cmp.Or(attribute.CheckLength(name, a.maxName), resourceid.CheckName(name))
}

// idOf is the zero ID while the name or the scope is unknown.
func (a attachment) idOf(values cty.Value) resourceid.ID {
	scope, err := a.scope.parse(attribute.StringOf(values, a.scope.name))
	if err != nil {
		return resourceid.ID{}
	}
	id, _ := resourceid.Build(scope, a.resourceType, strings.TrimSpace(attribute.StringOf(values, "name")))
	return id
}

func (a attachment) flatten(id resourceid.ID, assignmentID string) attribute.Map {
	if assignment, err := policies.ParseID(assignmentID, policies.Assignment); err == nil {
		assignmentID = assignment.String() // Azure may serve it in lower case.
	}
	return attribute.Map{
		"id": cty.StringVal(id.String()), "name": cty.StringVal(id.Name()), a.scope.name: cty.StringVal(id.Scope().String()),
		assignmentArgument: attribute.StringValue(assignmentID),
	}
}

func (a attachment) parseID(value string) (resourceid.ID, error) {
	id, err := resourceid.Parse(value)
	if err != nil {
		return id, err
	}
	if !id.HasType(a.resourceType) {
		return id, fmt.Errorf("%q is not the ID of a policy %s, which ends in /providers/%s/<name>", value, a.kind, a.resourceType)
	}
	if _, err := a.scope.valueFor(id); err != nil {
		return id, err
	}
	return resourceid.Build(id.Scope(), a.resourceType, id.Name()) // azurerm reads only Azure's spelling of the type.
}

// convert fills in the scope, whose argument has another name in each type.
func (a attachment) convert(state *protocol.StoredState) error {
	id, err := a.parseID(state.String("id"))
	if err == nil && state.String(a.scope.name) == "" {
		state.SetString(a.scope.name, id.Scope().String())
	}
	return err
}

// oneOf parses a word of Azure's in any case.
func oneOf(words ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		for _, word := range words {
			if strings.EqualFold(strings.TrimSpace(value), word) {
				return word, nil
			}
		}
		return "", fmt.Errorf("%q is neither %s", value, strings.Join(words, " nor "))
	}
}

// orDefault is the spelling of an argument whose default is the same as leaving it out.
func orDefault(defaults ...string) func(string) string {
	return func(value string) string {
		key := lifecycle.NameSpelling(value)
		if slices.ContainsFunc(defaults, func(other string) bool { return strings.EqualFold(key, other) }) {
			return ""
		}
		return key
	}
}
