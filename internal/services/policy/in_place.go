package policy

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// This file holds the option with which a change to its parameters never replaces a definition or set.

const updateInPlace = "update_in_place"

// wantSetParameters adds to the configured parameters those that the set has and cannot lose.
func wantSetParameters(plan *protocol.Plan) cty.Value {
	configured := plan.Config.GetAttr("parameters")
	if plan.Creating() || !configured.IsKnown() || !isOn(plan.Config, updateInPlace) {
		return configured
	}
	wanted := jsonOf(plan.Config, "parameters")
	if kept := policyjson.KeepParameters(jsonOf(plan.Prior, "parameters"), wanted); !slices.Equal(kept.Keys(), wanted.Keys()) {
		return jsonValue(kept)
	}
	return configured
}

// warnOfKeptParameters names a parameter in the plan that retires it, and not in each later one.
func (c change) warnOfKeptParameters() {
	before, configured := c.Before().Properties, jsonOf(c.Config, "parameters")
	unusedBefore := policyrule.ReferenceUsage(before.References).Unused(before.Parameters)
	var kept []string
	for _, name := range before.Parameters.Keys() {
		switch {
		case configured.Has(name):
		case !policyjson.HasDefault(before.Parameters.Get(name)):
			kept = append(kept, name+", with a default value added so that assignments can leave it out")
		case !slices.Contains(unusedBefore, name):
			kept = append(kept, name)
		}
	}
	if len(kept) > 0 {
		c.Warn("Removed parameters are kept in "+c.subject(), report.Paragraphs(
			"Azure cannot remove a parameter from a set, so these stay declared:\n"+report.Bullets(kept...),
			"A value that an assignment gives to an unused parameter has no effect. If one was renamed, give the value under its new name."))
	}
}

func (c change) refuseInPlace(refused []string) {
	name := attribute.StringOf(c.Prior, "name")
	also := "Or give each new parameter a defaultValue."
	if c.kind == policies.Definition {
		also = "An assignment that applies it directly is then deleted and created again."
	}
	c.Fail("parameters", "Azure cannot update "+c.subject()+" in place", report.Paragraphs(
		"It refuses an update in which:\n"+report.Bullets(refused...),
		"To make the change, "+newNameWayOut+" "+also,
		fmt.Sprintf("With the landing-zone module, leave the library as it is, and give the new name in the module's input:\n\n  deployed_names = { %q = %q }", name, name+"-v2")))
}
