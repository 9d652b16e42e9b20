package archetype

import (
	"reflect"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

const (
	byReferenceID = "policyDefinitionReferenceId"

	// Azure's limits.
	maxOverrides      = 10
	maxSelectorValues = 50
)

func decodeEffect(n document.Node) string {
	effect := strings.TrimSpace(n.AsString())
	if _, isString := n.Value.(string); isString {
		if problem := (policyrule.Definition{}).CheckEffectOverride(effect); problem != "" {
			n.Errorf("%s", problem)
		}
	}
	return effect
}

// setEffects edits the assignment's overrides so that none selects what a later step sets, since Azure does not say
// which of two that match wins.
func (r *resolver) setEffects(d *draft, parts []part[string]) {
	for _, p := range parts {
		p.key = r.partReferenceID(d, p)
		before := d.Overrides
		d.Overrides = withoutEffectFor(before, p.key)
		recordPart(r, &d.provenance.Effects, p, !reflect.DeepEqual(before, d.Overrides), ` To turn a policy off, write "Disabled".`)
		if !p.remove {
			d.Overrides = withEffectFor(d.Overrides, p.key, p.value)
		}
		d.effectsAt = p.at
	}
}

// withoutEffectFor returns a copy in which no effect applies to the reference ID. Overrides of a version stay.
func withoutEffectFor(overrides []EffectOverride, id string) []EffectOverride {
	kept := []EffectOverride{}
	for _, o := range overrides {
		if policyjson.CheckVersion(o.Value) == nil {
			kept = append(kept, o)
			continue
		}
		if id == allParts {
			continue
		}
		o.Selectors = slices.Clone(o.Selectors)
		if !slices.ContainsFunc(o.Selectors, Selector.isByReferenceID) {
			o.Selectors = append(o.Selectors, Selector{Kind: byReferenceID})
		}
		if s := &o.Selectors[slices.IndexFunc(o.Selectors, Selector.isByReferenceID)]; len(s.In) > 0 {
			if s.In = slices.DeleteFunc(slices.Clone(s.In), func(other string) bool { return strings.EqualFold(id, other) }); len(s.In) == 0 {
				continue // An empty list would select every reference.
			}
		} else if _, listed := document.FindName(s.NotIn, id); !listed {
			s.NotIn = append(slices.Clip(s.NotIn), id)
		}
		kept = append(kept, o)
	}
	return kept
}

// withEffectFor takes the copy that withoutEffectFor made. Reference IDs with one effect share an override.
func withEffectFor(overrides []EffectOverride, id, effect string) []EffectOverride {
	if id == allParts {
		return append(overrides, EffectOverride{Value: effect, Selectors: []Selector{}})
	}
	for _, o := range overrides {
		if len(o.Selectors) != 1 || !o.Selectors[0].isByReferenceID() || !strings.EqualFold(o.Value, effect) {
			continue
		}
		if s := &o.Selectors[0]; len(s.In) > 0 && len(s.In) < maxSelectorValues {
			s.In = append(s.In, id)
			return overrides
		}
	}
	return append(overrides, EffectOverride{Value: effect, Selectors: []Selector{{Kind: byReferenceID, In: []string{id}}}})
}

func (s Selector) isByReferenceID() bool {
	return s.Kind == "" || strings.EqualFold(s.Kind, byReferenceID)
}

func (r *resolver) checkEffectLimits(d *draft) {
	if d.provenance.Effects == nil {
		return
	}
	if len(d.Overrides) > maxOverrides {
		r.problems.Errorf(d.effectsAt, "The effects of %q take %d overrides of up to %d reference IDs, and Azure allows %d. Set some through parameters.",
			d.Name, len(d.Overrides), maxSelectorValues, maxOverrides)
	}
	for _, o := range d.Overrides {
		for _, s := range o.Selectors {
			if len(s.NotIn) > maxSelectorValues {
				r.problems.Errorf(d.effectsAt, "The effect for all of %q has %d exceptions, and Azure allows %d. Give each effect by reference ID instead.",
					d.Name, len(s.NotIn), maxSelectorValues)
			}
		}
	}
}
