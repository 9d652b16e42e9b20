package armsim

import (
	"net/http"
	"slices"
	"strings"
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
func (k policyKind) putDefinition(c *call) *reply {
	d, refusal := c.newDraft(k)
	if refusal != nil {
		return refusal
	}
	if refusal := firstRefusal(d, c.completeDefinition, c.checkParameterUpdate); refusal != nil {
		return refusal
	}
	p := c.stamped(d, definitionOrder...).withHistory(d.existing.history())
	c.policies[k].put(p, c)
	if k == setKind && d.existing != nil {
		return ok(p.body)
	}
	return respond(http.StatusCreated, p.body)
}

// completeDefinition checks a definition or set by itself, and fills in Azure's defaults.
func (c *call) completeDefinition(d *draft) *reply {
	if c.behaviour.UpdateKeepsOmitted {
		d.keepOmitted("version")
	}
	d.document = nil // Only the properties are the caller's to set.
	d.properties = d.properties.withDefault("policyType", "Custom").withDefault("version", firstVersion)
	if c.behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.withDefault("parameters", object{})
	}
	content := c.completeRule
	if d.kind == setKind {
		content = c.completeMembers
	}
	return firstRefusal(d, c.checkPolicyName, checkPolicyTexts, checkTypeAndVersion, c.completeParameters, content, c.checkPolicyQuota)
}

func checkTypeAndVersion(d *draft) *reply {
	if policyType := d.properties.text("policyType"); !containsFold([]string{"Custom", "NotSpecified"}, policyType) {
		return d.invalid("request is invalid. The policy type '%s' is not supported. Use 'Custom'.", policyType)
	}
	d.properties = d.properties.with("policyType", "Custom")
	version := d.properties.text("version")
	if numbers := versionNumbers(version); numbers == nil || slices.Contains(numbers, -1) {
		return d.invalid("request is invalid. The version '%s' does not have the form 'major.minor.patch'.", version)
	}
	return nil
}

func (c *call) completeRule(d *draft) *reply {
	d.properties = d.properties.withDefault("mode", "Indexed")
	mode := d.properties.text("mode")
	if c.behaviour.RecasePolicyValues {
		d.properties = d.properties.with("mode", respelled(mode, "All", "Indexed"))
	}
	if !containsFold([]string{"All", "Indexed"}, mode) && !strings.HasPrefix(fold(mode), "microsoft.") {
		return d.invalid("request is invalid. The mode '%s' is not supported.", mode)
	}

	rule := d.properties.child("policyRule")
	problem, effect := "", rule.child("then").text("effect")
	switch unknown := rule.without("if", "then"); {
	case len(unknown) > 0:
		problem = "Could not find member '" + unknown[0].name + "' on object of type 'PolicyRuleDefinition'"
	case len(rule.child("if")) == 0:
		problem = "The rule has no 'if' condition"
	case !isExpression(effect) && !containsFold(effects, effect):
		problem = "The effect '" + effect + "' is not supported"
	case conditionDepth(decoded[any](rule.get("if"))) > 512:
		problem = "The conditions are nested more than 512 deep"
	default:
		return c.checkParameterUse(d, parametersUsedIn(rule.get("if"), rule.get("then")), "the policy rule", "used in the policy rule")
	}
	return c.guessed(http.StatusBadRequest, "InvalidPolicyRule", "Failed to parse policy rule: '%s'.", problem)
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

// respelled gives the usual spelling of a word, if it is one of them.
func respelled(word string, usual ...string) string {
	for _, spelling := range usual {
		if strings.EqualFold(spelling, word) {
			return spelling
		}
	}
	return word
}

// putVersion adds a version to a custom definition or set. The newest becomes the object's own content.
func (k policyKind) putVersion(c *call) *reply {
	d, refusal := c.newDraft(k)
	if refusal != nil {
		return refusal
	}
	if d.existing == nil {
		return k.notFound(d.name)
	}
	version := fold(c.names["version"])
	d.properties = d.properties.with("version", version)
	if refusal := c.completeDefinition(d); refusal != nil {
		return refusal
	}
	history, status := d.existing.history(), http.StatusCreated
	if _, exists := history[version]; exists {
		status = http.StatusOK
	}
	history[version] = c.stamped(d, definitionOrder...)
	return respond(status, renderVersion(c.storeNewest(history), version))
}

func (k policyKind) deleteVersion(c *call) *reply {
	if refusal := c.requirePolicyScope(k, "delete"); refusal != nil {
		return refusal
	}
	history, version := c.policies[k].get(k.id(c.scope, c.names["name"])).history(), fold(c.names["version"])
	if _, exists := history[version]; !exists {
		return respond(http.StatusNoContent, nil)
	}
	if len(history) == 1 {
		return invalid("InvalidDelete"+k.code+"Request", "The only version of the %s '%s' cannot be deleted.", k.noun, c.names["name"])
	}
	delete(history, version)
	c.storeNewest(history)
	return ok(nil)
}

func (c *call) storeNewest(history map[string]*policy) *policy {
	p := history[newestFirst(history)[0]].withHistory(history)
	c.policies[p.kind].put(p, c)
	return p
}
