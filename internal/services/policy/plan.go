package policy

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// plan sets aside what SDKv2 planned, which compares strings and matches blocks by position.
func (r resource) plan(ctx context.Context, plan *protocol.Plan) {
	if plan.Destroying() {
		return
	}
	wanted := merged(attributes{"metadata": wantMetadata(plan), "name": wantName(plan)}, r.want(plan))
	changes := plan.Creating()
	for name, field := range r.fields {
		value, chosen := wanted[name]
		switch {
		case chosen:
		case field.Required || field.Optional:
			value = plan.Config.GetAttr(name)
		case plan.Creating():
			value = cty.UnknownVal(plan.Config.GetAttr(name).Type())
		default:
			value = plan.Prior.GetAttr(name)
		}
		if !plan.Creating() {
			value = r.spellings.settle(name, plan.Prior.GetAttr(name), value)
			changes = changes || !value.RawEquals(plan.Prior.GetAttr(name))
		}
		plan.Set(name, value)
	}
	if !changes {
		plan.Planned = plan.Prior
		return
	}

	plan.SetUnknown("updated_by", "updated_on")
	w := write{Plan: plan, kind: r.kind(), body: r.request(plan.Planned, plan.Prior)}
	for _, name := range []string{"name", r.scope.name} {
		if !plan.Creating() && plan.Changes(name) {
			plan.Replace(name)
			w.newID = true
		}
	}
	// Terraform drops the warnings of a replacement's second plan, so a new ID is checked in the first.
	if scope, err := r.scope.parse(attribute.TextOf(plan.Planned, r.scope.name)); plan.Creating() || w.newID {
		w.checkName(err == nil && scope.Kind() == resourceid.KindManagementGroup)
	}
	w.checkSizes()
	r.review(ctx, w)
}

// wantName ignores case, as Azure does in every part of an ID.
func wantName(plan *protocol.Plan) cty.Value {
	if !plan.Creating() && strings.EqualFold(attribute.TextOf(plan.Prior, "name"), attribute.TextOf(plan.Config, "name")) {
		return plan.Prior.GetAttr("name")
	}
	return plan.Config.GetAttr("name")
}

func wantMetadata(plan *protocol.Plan) cty.Value {
	configured := jsonOf(plan.Config, "metadata")
	switch {
	case !attribute.Known(plan.Config, "metadata"):
		return unknownText
	case !plan.Creating() && policyjson.Metadata.Equal(policyjson.ManagedMetadata(jsonOf(plan.Prior, "metadata"), configured), configured):
		return plan.Prior.GetAttr("metadata")
	case len(policyjson.ServerMetadataKeys(configured)) > 0:
		return jsonValue(policyjson.WithoutServerMetadata(configured))
	}
	return plan.Config.GetAttr("metadata")
}

// write is the plan of a create, update or replacement.
type write struct {
	*protocol.Plan
	kind policies.Kind
	// body is the request as far as it is known.
	body policies.Object
	// newID is set when an existing object gets another name or scope.
	newID bool
}

// subject names the object in a summary. Terraform folds warnings that share one, so it is the ID where there is one.
func (w write) subject() string {
	if !w.Creating() {
		return w.kind.Noun() + " " + attribute.TextOf(w.Prior, "id")
	}
	if name := attribute.TextOf(w.Planned, "name"); name != "" {
		return fmt.Sprintf("%s %q", w.kind.Noun(), name)
	}
	return "a new " + w.kind.Noun()
}

// refuse fails the plan over something that Azure is sure to refuse.
func (w write) refuse(attribute, format string, args ...any) {
	w.Fail(attribute, "Azure would refuse "+w.subject(), fmt.Sprintf(format, args...))
}

// caution warns of what Azure refuses as things stand, but the same apply may yet put right.
func (w write) caution(problems []string) {
	const listed = 20
	if len(problems) > listed {
		problems = append(problems[:listed:listed], fmt.Sprintf("And %d more.", len(problems)-listed))
	}
	if len(problems) > 0 {
		w.Warn("Azure may refuse "+w.subject(), report.Bullets(problems...))
	}
}
