package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/aliases"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

func ruleAndParameters(p policies.Properties) policyrule.Definition {
	return policyrule.Definition{Mode: p.Mode, Rule: p.Rule, Parameters: p.Parameters}
}

// checkRule checks a definition's rule, and then its aliases against those that Azure lists.
func (c change) checkRule(ctx context.Context) {
	d := ruleAndParameters(c.body.Properties)
	if !attribute.Known(c.Planned, "mode") {
		d.Mode = "unknown" // It gets the checks that every mode does.
	}
	found := d.Check()
	c.Check(ctx, func(ctx context.Context) {
		namespaces := found.Namespaces()
		for i, listing := range aliases.For(c.Client).Probe(ctx, namespaces) {
			if len(listing.Paths) > 0 {
				found.Problems = append(found.Problems, found.CheckAliases(namespaces[i], listing.Index)...)
			}
		}
	})
	c.reportProblems("policy_rule", found.Problems)
}

// reportProblems never fails the plan over a rule and parameters that Azure has already accepted as they are.
func (c change) reportProblems(argument string, problems policyrule.Problems) {
	errs, warnings := problems.Errors(), problems.Warnings()
	if !c.Changes("parameters") && (c.kind != policies.Definition || !c.Changes("policy_rule", "mode")) {
		errs, warnings = nil, append(errs, warnings...)
	}
	if len(errs) > 0 {
		c.refuse(argument, "In %s:\n%s", argument, report.Bullets(errs...))
	}
	if len(warnings) > 0 {
		c.Warn("Check the "+argument+" of "+c.subject(), report.Bullets(warnings...))
	}
}

// overrideProblems checks each overriding effect against the definition, or against the references of a set that it selects.
func (c change) overrideProblems(ctx context.Context, target policies.Properties) []string {
	return gather(c.body.Properties.Overrides, func(i int, override policies.Override) []string {
		if !strings.EqualFold(override.Kind, effectOverride) || override.Value == "" {
			return nil
		}
		if problem := ruleAndParameters(target).CheckEffectOverride(override.Value); problem != "" {
			return []string{fmt.Sprintf("Override %d: %s", i+1, problem)}
		}
		return gather(target.References, func(_ int, reference policyjson.Reference) []string {
			if !c.selectsReference(override, reference.ReferenceID) {
				return nil
			}
			if definition, _ := c.referenced(ctx, reference.DefinitionID, reference.Version); definition != nil {
				if problem := ruleAndParameters(definition.Properties).CheckEffectOverride(override.Value); problem != "" {
					return []string{fmt.Sprintf("Override %d, for the reference %q: %s", i+1, reference.ReferenceID, problem)}
				}
			}
			return nil
		})
	})
}

// selectsReference reports whether an override applies to a reference, in some location at least.
func (c change) selectsReference(override policies.Override, id string) bool {
	return !slices.ContainsFunc(override.Selectors, func(selector policies.Selector) bool {
		switch {
		case !strings.EqualFold(selector.Kind, byReferenceID):
			return false
		case len(selector.In) > 0:
			return !containsFold(selector.In, id)
		}
		return containsFold(selector.NotIn, id) || !attribute.Known(c.Config, "overrides") // An unknown list looks empty.
	})
}

// overriddenEffect returns the effect that an override gives a reference in every location, or "".
func (c change) overriddenEffect(id string) (effect string) {
	narrows := func(selector policies.Selector) bool { return !strings.EqualFold(selector.Kind, byReferenceID) }
	for _, override := range c.body.Properties.Overrides {
		if strings.EqualFold(override.Kind, effectOverride) && c.selectsReference(override, id) && !slices.ContainsFunc(override.Selectors, narrows) {
			effect = override.Value
		}
	}
	return effect
}
