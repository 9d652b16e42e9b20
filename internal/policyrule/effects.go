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
	providerModeEffects    = []string{"addToNetworkGroup", "enforceOPAConstraint", "enforceRegoPolicy", "enforceSetting", "mutate"}
	// Microsoft's list of effects omits auditAction, which a built-in definition uses.
	effects = slices.Concat(resourceManagerEffects, providerModeEffects, []string{"auditAction"})

	neededDetails = map[string][]string{
		auditIfNotExists:  {typeField},
		deployIfNotExists: {typeField, "deployment"},
		modify:            {operationsKey},
		denyAction:        {"actionNames"},
	}
)

// checkEffects checks the effect that the rule has as it stands, and then any other that its parameter allows.
func (c *checker) checkEffects() {
	x := c.rule.effect
	if x == nil || x.escaped {
		return
	}
	c.checkResult(x, "The effect", policyjson.String)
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
	} else if c.isResourceManager() && slices.Contains(providerModeEffects, effect) {
		c.problems.warnf(c.rule.effect.at, "%s needs a resource provider mode, such as Microsoft.Kubernetes.Data.", subject)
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
