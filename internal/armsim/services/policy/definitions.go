package policy

import (
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

var (
	definitionOrder = []string{
		"displayName", "policyType", "mode", "description", "metadata", "version", "parameters", "policyRule",
		"policyDefinitions", "policyDefinitionGroups", "versions",
	}
	effects = []string{
		"addToNetworkGroup", "append", "audit", "auditAction", "auditIfNotExists", "deny", "denyAction", "deployIfNotExists",
		"disabled", "enforceOPAConstraint", "enforceRegoPolicy", "enforceSetting", "manual", "modify", "mutate",
	}
)

// putDefinition writes a definition or a set.
func (k policyKind) putDefinition(c *call) *arm.Reply {
	d, refusal := c.newDraft(k)
	if refusal != nil {
		return refusal
	}
	if refusal := arm.FirstRefusal(d, c.completeDefinition, c.checkParameterUpdate); refusal != nil {
		return refusal
	}
	p := c.stamped(d, definitionOrder...).withHistory(d.existing.history())
	c.policies[k].Put(p, c)
	if k == setKind && d.existing != nil {
		return arm.OK(p.body)
	}
	return arm.Respond(http.StatusCreated, p.body)
}

// completeDefinition checks a definition or set by itself, and fills in Azure's defaults.
func (c *call) completeDefinition(d *draft) *arm.Reply {
	if c.Behaviour.UpdateKeepsOmitted {
		d.keepOmitted("version")
	}
	d.document = nil // Only the properties are the caller's to set.
	d.properties = d.properties.WithDefault("policyType", "Custom").WithDefault("version", firstVersion)
	if c.Behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.WithDefault("parameters", rawjson.Object{})
	}
	content := c.completeRule
	if d.kind == setKind {
		content = c.completeReferences
	}
	return arm.FirstRefusal(d, c.checkPolicyName, checkPolicyTexts, checkTypeAndVersion, c.completeParameters, content, c.checkPolicyQuota)
}

func checkTypeAndVersion(d *draft) *arm.Reply {
	if policyType := d.properties.Text("policyType"); !lists.ContainsFold([]string{"Custom", "NotSpecified"}, policyType) {
		return d.invalid("request is invalid. The policy type '%s' is not supported. Use 'Custom'.", policyType)
	}
	d.properties = d.properties.With("policyType", "Custom")
	version := d.properties.Text("version")
	if versionNumbers(version) == nil {
		return d.invalid("request is invalid. The version '%s' does not have the form 'major.minor.patch'.", version)
	}
	return nil
}

func (c *call) completeRule(d *draft) *arm.Reply {
	d.properties = d.properties.WithDefault("mode", "Indexed")
	mode := d.properties.Text("mode")
	if c.Behaviour.RecasePolicyValues {
		d.properties = d.properties.With("mode", lists.Respelled(mode, "All", "Indexed"))
	}
	if !lists.ContainsFold([]string{"All", "Indexed"}, mode) && !strings.HasPrefix(arm.Fold(mode), "microsoft.") {
		return d.invalid("request is invalid. The mode '%s' is not supported.", mode)
	}

	rule := d.properties.Child("policyRule")
	problem, effect := "", rule.Child("then").Text("effect")
	switch unknown := rule.Without("if", "then"); {
	case len(unknown) > 0:
		problem = "Could not find member '" + unknown[0].Name + "' on object of type 'PolicyRuleDefinition'"
	case len(rule.Child("if")) == 0:
		problem = "The rule has no 'if' condition"
	case !isExpression(effect) && !lists.ContainsFold(effects, effect):
		problem = "The effect '" + effect + "' is not supported"
	case conditionDepth(rawjson.Decoded[any](rule.Get("if"))) > 512:
		problem = "The conditions are nested more than 512 deep"
	default:
		return c.checkParameterUse(d, parametersUsedIn(rule.Get("if"), rule.Get("then")), "the policy rule", "used in the policy rule")
	}
	return c.Guessed(http.StatusBadRequest, "InvalidPolicyRule", "Failed to parse policy rule: '%s'.", problem)
}

// conditionDepth counts nested objects.
func conditionDepth(value any) int {
	deepest := 0
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			deepest = max(deepest, conditionDepth(item))
		}
	case map[string]any:
		deepest = 1
		for _, item := range value {
			deepest = max(deepest, conditionDepth(item)+1)
		}
	}
	return deepest
}

// putVersion adds a version to a custom definition or set. The newest becomes the object's own content.
func (k policyKind) putVersion(c *call) *arm.Reply {
	d, refusal := c.newDraft(k)
	if refusal != nil {
		return refusal
	}
	if d.existing == nil {
		return k.notFound(d.name)
	}
	version := arm.Fold(c.Names["version"])
	d.properties = d.properties.With("version", version)
	if refusal := c.completeDefinition(d); refusal != nil {
		return refusal
	}
	history, status := d.existing.history(), http.StatusCreated
	if _, exists := history[version]; exists {
		status = http.StatusOK
	}
	history[version] = c.stamped(d, definitionOrder...)
	return arm.Respond(status, renderVersion(c.storeNewest(history), version))
}

func (k policyKind) deleteVersion(c *call) *arm.Reply {
	if refusal := c.requirePolicyScope(k, "delete"); refusal != nil {
		return refusal
	}
	history, version := c.policies[k].Get(k.id(c.Scope, c.Names["name"])).history(), arm.Fold(c.Names["version"])
	if _, exists := history[version]; !exists {
		return arm.Respond(http.StatusNoContent, nil)
	}
	if len(history) == 1 {
		return arm.Invalid("InvalidDelete"+k.code+"Request", "The only version of the %s '%s' cannot be deleted.", k.noun, c.Names["name"])
	}
	delete(history, version)
	c.storeNewest(history)
	return arm.OK(nil)
}

func (c *call) storeNewest(history map[string]*policy) *policy {
	p := history[newestFirst(history)[0]].withHistory(history)
	c.policies[p.kind].Put(p, c)
	return p
}
