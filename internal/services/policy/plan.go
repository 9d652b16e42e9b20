package policy

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// plan checks a write, and decides whether it needs a replacement.
func (r resource) plan(ctx context.Context, plan *lifecycle.Change[policies.Object]) {
	if plan.Destroying() || !plan.Changes() {
		return
	}
	plan.SetUnknown("updated_by", "updated_on")
	if plan.Replacing() && r.kind() == policies.Set {
		plan.Set("parameters", plan.Config.GetAttr("parameters")) // A new set keeps none of the old one's.
	}
	c := change{Change: plan, kind: r.kind(), body: plan.After(), newID: plan.Replacing()}
	// Terraform drops the warnings of a replacement's second plan, so a new ID is checked in the first.
	if scope, err := r.scope.in(plan.Planned); plan.Creating() || c.newID {
		c.checkName(err == nil && scope.Kind() == resourceid.KindManagementGroup)
	}
	c.checkSizes()
	c.checkServerMetadata()
	r.check(ctx, c)
	if r.scope.optional {
		c.planSubscription(ctx)
	}
}

// wantName ignores case, as Azure does in every part of an ID.
func wantName(plan *protocol.Plan) cty.Value {
	if !plan.Creating() && strings.EqualFold(attribute.StringOf(plan.Prior, "name"), attribute.StringOf(plan.Config, "name")) {
		return plan.Prior.GetAttr("name")
	}
	return plan.Config.GetAttr("name")
}

func wantMetadata(plan *protocol.Plan) cty.Value {
	configured := jsonOf(plan.Config, "metadata")
	switch {
	case !attribute.Known(plan.Config, "metadata"):
		return unknownString
	case !plan.Creating() && policyjson.Metadata.Equal(policyjson.ManagedMetadata(jsonOf(plan.Prior, "metadata"), configured), configured):
		return plan.Prior.GetAttr("metadata")
	case len(policyjson.ServerMetadataKeys(configured)) > 0:
		return jsonValue(policyjson.WithoutServerMetadata(configured))
	}
	return plan.Config.GetAttr("metadata")
}

func (c change) checkServerMetadata() {
	if keys := policyjson.ServerMetadataKeys(jsonOf(c.Config, "metadata")); len(keys) > 0 {
		c.Warn("Metadata that Azure owns is not sent for "+c.subject(), fmt.Sprintf("Azure sets %s itself. Remove it from metadata, "+
			"and read created_by, created_on, updated_by and updated_on instead.", strings.Join(keys, ", ")))
	}
}

// change is the plan of a create, update or replacement.
type change struct {
	*lifecycle.Change[policies.Object]
	kind policies.Kind
	// body is the request as far as it is known.
	body policies.Object
	// newID is set when an existing object gets another name or scope.
	newID bool
}

// subject names the object in a summary. Terraform folds warnings that share one, so it is the ID where there is one.
func (c change) subject() string {
	if !c.Creating() {
		return c.kind.Noun() + " " + attribute.StringOf(c.Prior, "id")
	}
	if name := attribute.StringOf(c.Planned, "name"); name != "" {
		return fmt.Sprintf("%s %q", c.kind.Noun(), name)
	}
	return "a new " + c.kind.Noun()
}

// refuse fails the plan over something that Azure is sure to refuse.
func (c change) refuse(argument, format string, args ...any) {
	c.Fail(argument, "Azure would refuse "+c.subject(), fmt.Sprintf(format, args...))
}

// doubt warns of something that looks wrong, but that Azure is not known to refuse.
func (c change) doubt(format string, args ...any) { c.caution([]string{fmt.Sprintf(format, args...)}) }

// caution warns of what Azure may refuse, or refuses as things stand but the same apply may yet put right.
func (c change) caution(problems []string) {
	if len(problems) > 0 {
		c.Warn("Azure may refuse "+c.subject(), report.SomeBullets(problems...))
	}
}
