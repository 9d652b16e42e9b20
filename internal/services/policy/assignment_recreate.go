package policy

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// This file holds the changes that Azure refuses to make to an existing assignment.

const allowRecreate = "allow_recreate"

func recreateField() *schema.Schema {
	return optionField("If `true`, another `policy_definition_id` or `location` under the same name and scope is planned as an update, " +
		"in which the provider deletes the assignment and creates it again. Use it with `create_before_destroy`, under which such a replacement fails.")
}

// checkFixedArguments plans a change of definition or location as a replacement, or as an update that recreates.
func (c change) checkFixedArguments(ctx context.Context) {
	var changed []string
	if c.Changes("policy_definition_id") {
		changed = append(changed, "policy_definition_id")
	}
	if c.Changes("location") && attribute.StringOf(c.Prior, "location") != "" {
		changed = append(changed, "location")
	}
	if len(changed) == 0 {
		return
	}
	cause := "changes"
	if !attribute.Known(c.Planned, changed[0]) {
		cause = "is not known until apply"
	}
	summary, wayOut := "Replacing ", "To avoid the lapse, give it a new name and set create_before_destroy in its lifecycle block."
	switch {
	case c.newID:
		wayOut = "It has a new name or scope, so there is no lapse if its lifecycle block sets create_before_destroy."
	case isOn(c.Config, allowRecreate):
		summary, wayOut = "This update deletes and creates ", "If Azure refuses the new one, the old one is put back. To avoid the lapse, give it a new name."
		if !attribute.Known(c.Planned, changed...) {
			summary = "This update may delete and create "
		}
		c.planRecreation()
	default:
		for _, name := range changed {
			c.Replace(name)
		}
	}
	exemptions, _ := c.exemptionsOfAssignment(ctx)
	c.Warn(summary+c.subject(), report.Paragraphs(
		fmt.Sprintf("Its %s %s, and Azure cannot change that in place. Enforcement lapses between the delete and the create. "+
			"A system-assigned identity changes too, so its role assignments must be created again.", changed[0], cause),
		wayOut, exemptions))
}

// planRecreation marks unknown what Azure gives a new assignment. The ID stays, so what points at it is not replaced.
func (c change) planRecreation() {
	c.SetUnknown("created_by", "created_on")
	c.Set("identity", withUnknownPrincipal(c.Planned.GetAttr("identity")))
	if c.Changes("policy_definition_id") && attribute.StringOf(c.Config, "definition_version") == "" {
		c.SetUnknown("definition_version") // The stamp in state belongs to the old definition.
	}
}

func withUnknownPrincipal(identity cty.Value) cty.Value {
	blocks := attribute.Elements(identity)
	if len(blocks) == 0 || attribute.StringOf(blocks[0], "type") == policies.UserAssigned {
		return identity
	}
	return cty.ListVal([]cty.Value{attribute.With(blocks[0], attribute.Map{"principal_id": unknownString, "tenant_id": unknownString})})
}

// update recreates only an assignment, since any other plan of a change that Azure refuses is a replacement or an error.
func (r resource) update(ctx context.Context, op *lifecycle.Operation[policies.Object]) {
	want := r.expandObject(op.Planned)
	if r.kind() == policies.Assignment && isOn(op.Config, allowRecreate) && !op.Store.CanUpdate(want, r.expandObject(op.Prior)) {
		op.Recreate(ctx, want)
	} else {
		op.Update(ctx, want)
	}
}
