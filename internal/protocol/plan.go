package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// PlanHook plans in SDKv2's place, starting from Terraform's proposal, for every action, no-ops and destroys included. Terraform plans again during
// apply, and a value that was known the first time must not differ then.
type PlanHook func(ctx context.Context, plan *Plan)

// Plan is one resource's planned change. For a replacement the hook runs twice: as an update, then as a create.
type Plan struct {
	// Prior is null for a create; Config and Planned are null for a destroy. A hook may rewrite Planned freely.
	Prior, Config, Planned cty.Value
	Client                 *azure.Client

	// Private is the prior private state, to which a hook may add marks.
	Private Private
	// Applying is set once the apply is under way, when the user has already read the plan. Refreshed is set if the run
	// has refreshed anything, and so is surely not the apply.
	Applying, Refreshed bool
	// ModuleKeepsOrder is set if the resource's module promises to assign before it removes.
	ModuleKeepsOrder bool

	response *tfprotov5.PlanResourceChangeResponse
	applying *atomic.Bool
}

// Creating reports the plan of a create, or of the create half of a replacement.
func (p *Plan) Creating() bool { return p.Prior.IsNull() }

// Destroying reports the plan of a real destroy.
func (p *Plan) Destroying() bool { return p.Planned.IsNull() }

// Changes reports whether the plan writes any of the attributes or, given none, anything at all.
func (p *Plan) Changes(names ...string) bool {
	if p.Creating() || p.Destroying() {
		return true
	}
	if len(names) == 0 {
		return !p.Planned.RawEquals(p.Prior)
	}
	return slices.ContainsFunc(names, func(name string) bool { return !p.Planned.GetAttr(name).RawEquals(p.Prior.GetAttr(name)) })
}

// Set plans a value for a top-level attribute or block.
func (p *Plan) Set(name string, value cty.Value) {
	attributes := p.Planned.AsValueMap()
	attributes[name] = value
	p.Planned = cty.ObjectVal(attributes)
}

// SetUnknown leaves attributes to be known after apply.
func (p *Plan) SetUnknown(names ...string) {
	for _, name := range names {
		p.Set(name, cty.UnknownVal(p.Planned.Type().AttributeType(name)))
	}
}

// Keep plans no change to attributes of an existing object.
func (p *Plan) Keep(names ...string) {
	for _, name := range names {
		p.Set(name, p.Prior.GetAttr(name))
	}
}

// Replace makes a change to the attribute a replacement.
func (p *Plan) Replace(name string) {
	p.response.RequiresReplace = append(p.response.RequiresReplace, pathTo(name))
}

// Warn adds a warning. Terraform folds those that share a summary, so the summary names the object, and a second
// warning with the same one adds its lines to the first.
func (p *Plan) Warn(summary, detail string) {
	for _, earlier := range p.response.Diagnostics {
		if !isError(earlier) && earlier.Summary == summary {
			earlier.Detail += "\n" + detail
			return
		}
	}
	p.response.Diagnostics = append(p.response.Diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: summary, Detail: detail})
}

// Fail stops the plan with an error that points at the attribute.
func (p *Plan) Fail(name, summary, detail string) {
	diagnostic := failure(summary, detail)
	diagnostic.Attribute = pathTo(name)
	p.response.Diagnostics = append(p.response.Diagnostics, diagnostic)
}

// Replacing reports the plan of an update that needs a replacement.
func (p *Plan) Replacing() bool { return !p.Creating() && len(p.response.RequiresReplace) > 0 }

func pathTo(name string) *tftypes.AttributePath {
	return tftypes.NewAttributePath().WithAttributeName(name)
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resource, served := s.resources[req.TypeName]
	req.PriorIdentity = nil
	if !served {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	end := s.client().BeginOperation()
	defer end(false)
	stateType := resource.stateType()
	prior, priorErr := decode(req.PriorState, stateType)
	config, configErr := decode(req.Config, stateType)
	proposed, proposedErr := decode(req.ProposedNewState, stateType)
	private, privateErr := decodePrivate(req.PriorPrivate)
	if err := errors.Join(priorErr, configErr, proposedErr, privateErr); err != nil {
		return nil, fmt.Errorf("reading the state and configuration of %s: %w", req.TypeName, err)
	}

	response := &tfprotov5.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true} // As SDKv2 does.
	plan := &Plan{
		Prior: prior, Config: config, Planned: proposed, Client: s.client(), Private: private, ModuleKeepsOrder: moduleKeepsOrder(req.ProviderMeta),
		Applying: s.applying.Load(), Refreshed: s.refreshed.Load(), response: response, applying: &s.applying,
	}
	if contains(proposed, hasNullElement) { // SDKv2 refuses it.
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	if plan.Creating() && !plan.Destroying() {
		plan.SetUnknown("id")
	}
	if plan.Destroying() && (plan.Applying || !plan.Refreshed && !s.restarted.Load()) {
		plan.Private.DestroyPlannedBy = idOfRun(plan.Client)
	}
	// A deposed object's destroy is planned again during apply, as if it were a real one.
	if !plan.Applying || !plan.Destroying() {
		resource.Plan(ctx, plan)
	}

	// All that is taken from SDKv2's plan is its private state, which holds the timeouts of a write.
	if plan.Changes() {
		fromSDK, err := s.ProviderServer.PlanResourceChange(ctx, req)
		if err != nil || slices.ContainsFunc(fromSDK.Diagnostics, isError) {
			return fromSDK, err
		}
		response.PlannedPrivate = fromSDK.PlannedPrivate
		if response.PlannedState, err = encode(plan.Planned, stateType); err != nil {
			return nil, fmt.Errorf("writing the plan of %s: %w", req.TypeName, err)
		}
	}
	var err error
	if response.PlannedIdentity, err = resource.identityOf(plan.Planned); err != nil {
		return nil, err
	}
	response.PlannedPrivate, err = plan.Private.into(response.PlannedPrivate)
	return response, err
}
