package policyrule

import (
	"slices"
	"strings"
)

// neverEvaluated are the starts of the types that Azure Policy leaves alone, subscriptions and resource groups apart.
var neverEvaluated = []string{
	"Microsoft.Resources/", "Microsoft.Billing/", "Microsoft.Capacity/reservationOrders", "Microsoft.Help/", "Microsoft.Diagnostics/",
	"Microsoft.Management/managementGroups",
}

// outOfScope says why a definition's mode or the resource's type rules the resource out. It is "" if neither does.
func (p *Policy) outOfScope(r *resource) string {
	container := r.is(subscriptionType) || r.is(resourceGroupType)
	switch {
	case container && p.definition.isIndexed():
		return "The mode Indexed leaves out subscriptions and resource groups."
	case r.is(subscriptionType) && p.readsLocation:
		return "A rule that reads location leaves out subscriptions."
	case !container && slices.ContainsFunc(neverEvaluated, func(start string) bool { return hasPrefixFold(r.typeName, start) }):
		return "Azure Policy does not evaluate resources of this type."
	}
	return ""
}

// extensions are the starts of common types that attach to a scope, and so mostly have no location.
var extensions = []string{"Microsoft.Authorization/", "Microsoft.Security/", "Microsoft.Insights/diagnosticSettings", "Microsoft.Consumption/"}

// mayBeUnindexed reports whether the resource may be of a type without tags and location, which Indexed leaves out.
func (r *resource) mayBeUnindexed() bool {
	return isMissing(r.body.Get(locationField)) && isMissing(r.body.Get("tags")) &&
		(r.isChild() || slices.ContainsFunc(extensions, func(start string) bool { return hasPrefixFold(r.typeName, start) }))
}

// commonField is the common field that a leaf tests, or "".
func (c *condition) commonField() string {
	if c.field == nil {
		return ""
	}
	return c.field.common
}

// applicabilityOf picks the conditions on type, name and kind. It leaves out name or kind if the rule tests nothing else
// but type, since no resource could then be compliant.
func applicabilityOf(r *rule) func(*condition) bool {
	tested := map[string]bool{}
	r.condition.walk(nil, func(c *condition, _ []*count) {
		if c.operator != nil && c.commonField() != typeField {
			tested[c.commonField()] = true
		}
	})
	return func(c *condition) bool {
		name := c.commonField()
		return name == typeField || len(tested) > 1 && (name == nameField || name == kindField)
	}
}

func readsLocation(r *rule) (reads bool) {
	r.walk(func(x *expression, _ *place, _ []*count) {
		name, _ := x.nameGivenTo("field")
		reads = reads || strings.EqualFold(name, locationField)
	})
	return reads || r.tests(locationField)
}

// tests reports whether the rule's if has a condition on one of commonFields.
func (r *rule) tests(common string) (found bool) {
	r.condition.walk(nil, func(c *condition, _ []*count) { found = found || c.commonField() == common })
	return found
}
