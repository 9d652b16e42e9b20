package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	appendEffect      = "append"
	auditIfNotExists  = "auditIfNotExists"
	deny              = "deny"
	denyAction        = "denyAction"
	deployIfNotExists = "deployIfNotExists"
	disabled          = "disabled"
	manual            = "manual"
	modify            = "modify"
)

var (
	resourceManagerEffects = []string{appendEffect, "audit", auditIfNotExists, deny, denyAction, deployIfNotExists, disabled, manual, modify}
	effects                = append(slices.Clip(resourceManagerEffects), "addToNetworkGroup", "auditAction", "enforceOPAConstraint", "enforceRegoPolicy", "enforceSetting", "mutate")

	neededDetails = map[string][]string{
		auditIfNotExists:  {typeField},
		deployIfNotExists: {typeField, "deployment"},
		modify:            {"operations"},
		denyAction:        {"actionNames"},
	}
	detailKeys = []string{
		typeField, nameField, "resourceGroupName", "existenceScope", existenceKey, "evaluationDelay", "roleDefinitionIds", "deploymentScope",
		"deployment", "operations", "conflictEffect", "actionNames", "cascadeBehaviors", "defaultState",
	}
	modifyOperations = []string{"add", "addOrReplace", "remove"}
)

// checkEffects checks the effect that the rule has as it stands, and then any other that its parameter allows.
func (c *checker) checkEffects() {
	x := c.rule.effect
	if x == nil || x.escaped {
		return
	}
	if name, ok := x.literalString(); ok {
		c.checkEffect(name, "The effect "+quote(name), true)
	} else if parameter, ok := x.nameGivenTo("parameters"); ok {
		declared := c.Parameters.Get(parameter)
		fallback := declared.Get("defaultValue")
		if fallback.Kind() == policyjson.String {
			c.checkEffect(fallback.Text(), "The default of the parameter "+quote(parameter), true)
		}
		seen := map[string]bool{fold(fallback.Text()): true}
		for _, allowed := range declared.Get("allowedValues").Items() {
			if name := allowed.Text(); !seen[fold(name)] && len(seen) < maxProblems {
				seen[fold(name)] = true
				c.checkEffect(name, "The allowed value "+quote(name)+" of the parameter "+quote(parameter), false)
			}
		}
	}
	if c.isResourceManager() {
		c.checkDetails()
	}
}

// checkEffect fails only over an effect that is certain to be used.
func (c *checker) checkEffect(name, subject string, certain bool) {
	effect, d := spelling(effects, name), c.rule.details
	if effect == "" {
		c.problems.warnf(c.rule.effect.at, "%s is not a known effect.%s", subject, nearest(name, resourceManagerEffects))
	}
	if !c.isResourceManager() || isExpression(d.written.Text()) {
		return
	}
	if effect == appendEffect && d.written.Kind() != policyjson.Array {
		c.problems.add(d.at, !certain, `The effect append needs details that are an array, as in [{"field": ..., "value": ...}].`)
	}
	if missing := slices.DeleteFunc(slices.Clone(neededDetails[effect]), func(key string) bool { return !isMissing(d.written.Get(key)) }); len(missing) > 0 {
		c.problems.add(d.at, !certain, "The effect %s needs details with %s.", effect, strings.Join(missing, " and "))
	} else if policyjson.NeedsIdentity(effect) && d.written.Get("roleDefinitionIds").IsEmpty() {
		c.problems.warnf(d.at, "The effect %s needs roleDefinitionIds, or its assignment's identity is given no role.", effect)
	}
}

func (c *checker) checkDetails() {
	d := c.rule.details
	for _, key := range d.written.Keys()[:min(len(d.written.Fields()), maxProblems)] {
		if spelling(detailKeys, key) == "" {
			c.problems.warnf(d.at.key(key), "%s is not a known key of the details.%s", quote(key), nearest(key, detailKeys))
		}
	}
	for i, addition := range d.written.Items() {
		c.checkChange(addition, d.at.item(i), true)
	}
	for i, operation := range d.written.Get("operations").Items() {
		at, name := d.at.key("operations").item(i), operation.Get("operation").Text()
		if operation.Kind() == policyjson.Object && spelling(modifyOperations, name) == "" && !isExpression(name) {
			c.problems.warnf(at.key("operation"), "%s is not a known operation.%s", quote(name), nearest(name, modifyOperations))
		}
		c.checkChange(operation, at, hasPrefixFold(name, "add"))
	}
}

// checkChange checks an item of append's details, or one of modify's operations.
func (c *checker) checkChange(change value, at *place, needsValue bool) {
	switch name := change.Get(fieldKey).Text(); {
	case isExpression(change.Text()):
	case name == "":
		c.problems.warnf(at, "It needs a field.")
	case needsValue && !change.Has(valueKey):
		c.problems.warnf(at, "It needs a value.")
	case !strings.HasPrefix(name, "["):
		c.checkField(parseField(name), at.key(fieldKey))
	}
}
