package rbac

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// assignmentResource serves one of the two type names, which share an ID and a schema version.
type assignmentResource struct{ typeName string }

func (r assignmentResource) resource() protocol.Resource {
	resource := protocol.Resource{
		Resource: &schema.Resource{
			Description:   assignmentDescription,
			Schema:        assignmentSchema(),
			Timeouts:      attribute.Timeouts(30 * time.Minute),
			CreateContext: protocol.Operation(r.create),
			ReadContext:   protocol.Operation(readAssignment),
			UpdateContext: protocol.Operation(r.update),
			DeleteContext: protocol.Operation(deleteAssignment),
			Importer:      protocol.Importer(importAssignment),
		},
		Convert: convertAssignment,
		Plan:    planAssignment,
	}
	if r.typeName == assignmentType {
		resource.MovesFrom = map[string]int64{assignmentAlias: 0}
	}
	return resource
}

func (r assignmentResource) create(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, planned := serviceOf(client), assignmentStateOf(d.GetRawPlan())
	effort, diags := s.prepare(ctx, d, planned, assignmentState{})
	if diags.HasError() {
		return diags
	}
	held, err := effort.run(ctx, nil)
	if len(held) > 0 {
		planned.hold(held)
	}
	if err != nil {
		return append(r.refusal(ctx, effort, err), saveAssignment(d, planned)...)
	}
	return append(effort.confirm(ctx, held[0], &planned), saveAssignment(d, planned)...)
}

// prepare works out the assignment that the plan asks for.
func (s *service) prepare(ctx context.Context, d *schema.ResourceData, planned, prior assignmentState) (*acquisition, diag.Diagnostics) {
	role := guidIn(planned.RoleID)
	if planned.namesRole(prior) {
		definition, err := s.findRole(ctx, scopeIn(planned.Scope), planned.RoleName)
		if err != nil {
			return nil, s.roleNotFound(ctx, scopeIn(planned.Scope), planned.RoleName, err)
		}
		role = definition.GUID
	}
	effort := &acquisition{service: s, want: planned.wanted(role)}
	if d.GetRawConfig().GetAttr(skipCheckAttribute).RawEquals(cty.True) {
		effort.assumedType = "ServicePrincipal"
	}
	if subscription, ok := effort.want.Scope.Subscription(); ok && planned.Delegated != "" {
		var err error
		if effort.want.Tenant, err = s.roles.TenantOf(ctx, subscription); err != nil {
			return nil, report.Failure("assign", describe(effort.want), err)
		}
	}
	return effort, nil
}

// confirm waits until a written assignment reads back, and fills in its role's name.
func (q *acquisition) confirm(ctx context.Context, written roles.Assignment, state *assignmentState) diag.Diagnostics {
	err := azure.WaitUpTo(ctx, within(ctx, replicationLag), written.ID()+" to read back", func(ctx context.Context) error {
		got, err := q.roles.GetAssignment(ctx, written)
		switch {
		case azure.IsNotFound(err), azure.IsForbidden(err) && q.tree.Unsettled(written.Scope):
			return azure.NotYet(err)
		case err == nil && (got.Grant() != written.Grant() || !sameSettings(got, written)):
			return azure.NotYet(errors.New("Azure still shows an earlier version"))
		}
		return err
	})
	if state.RoleName == "" {
		state.RoleName = q.roleName(ctx, written, "")
	}
	return append(report.Unconfirmed(written.ID(), err), q.warnings(written)...)
}

func (r assignmentResource) update(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, planned, prior := serviceOf(client), assignmentStateOf(d.GetRawPlan()), assignmentStateOf(d.GetRawState())
	d.Partial(true)
	holdings, err := s.holdings(ctx, prior)
	if err != nil {
		return report.Failure("update role assignment", d.Id(), err)
	}
	effort, diags := s.prepare(ctx, d, planned, prior)
	if diags.HasError() {
		return diags
	}
	if needsGap(holdings[0], effort.want) {
		s.handovers.noteUnmet(effort.want)
		return report.Failure("update role assignment", d.Id(), errNeedsGap, gapAdvice)
	}
	d.Partial(false)
	// If Terraform is killed halfway, the next apply arrives at the same name and finishes the change.
	effort.newName = uuid.NewSHA1(uuid.Nil, []byte(holdings[0].Name+effort.want.Grant())).String()

	var own, leaving []roles.Assignment
	for _, assignment := range holdings {
		if assignment.Grant() == effort.want.Grant() {
			own = append(own, assignment)
		} else {
			leaving, effort.giving = append(leaving, assignment), true
			s.handovers.offer(assignment)
		}
	}
	held := own
	if len(own) == 1 && effort.fits(own[0]) && sameSettings(own[0], effort.want) && s.stands(ctx, own[0]) {
		s.handovers.claim(own[0])
	} else if held, err = effort.run(ctx, own); err != nil {
		prior.hold(s.afterFailure(holdings[0], leaving, held))
		return append(r.refusal(ctx, effort, err), saveAssignment(d, prior)...)
	} else {
		diags = effort.confirm(ctx, held[0], &planned)
	}

	for _, old := range leaving {
		if err := s.revoke(ctx, old); err != nil {
			held = append(held, old)
			diags = append(diags, s.revocationRefused(ctx, old, err, "The new assignment is in place. This one is kept in leftover_ids, and the next apply deletes it.")...)
		}
	}
	planned.hold(held)
	if planned.RoleName == "" {
		planned.RoleName = s.roleName(ctx, held[0], "")
	}
	return append(diags, saveAssignment(d, planned)...)
}

// afterFailure returns what a failed update is left with: the assignments that nobody took from it, and those it gained.
// The one that state described stays first.
func (s *service) afterFailure(before roles.Assignment, leaving, gained []roles.Assignment) []roles.Assignment {
	kept := slices.DeleteFunc(leaving, func(a roles.Assignment) bool { return !s.handovers.withdraw(a) })
	if held := slices.Concat(kept, gained); len(held) > 0 {
		if at := slices.IndexFunc(held, func(a roles.Assignment) bool { return a.Name == before.Name }); at > 0 {
			held[0], held[at] = held[at], held[0]
		}
		return held
	}
	// Terraform keeps the resource in state, where it must not go on naming what is now another's. Under a name that
	// does not exist, the next refresh drops it.
	before.Name = uuid.NewString()
	return []roles.Assignment{before}
}

// needsGap reports a change that Azure allows only once the old assignment is deleted.
func needsGap(old, want roles.Assignment) bool {
	sameDelegation := resourceid.Equal(old.DelegatedIdentity, want.DelegatedIdentity)
	if old.Grant() == want.Grant() {
		return cmp.Or(want.Name, old.Name) != old.Name || !sameDelegation
	}
	return want.Name == old.Name
}

func deleteAssignment(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, state := serviceOf(client), assignmentStateOf(d.GetRawState())
	holdings, err := s.holdings(ctx, state)
	if err != nil {
		return report.Failure("delete role assignment", d.Id(), err)
	}
	// State keeps its own assignment after a failure, so that one is given up last.
	for i, assignment := range slices.Backward(holdings) {
		s.handovers.offer(assignment)
		if i == 0 && comesBack(ctx, state, assignment) {
			break // It stays on offer for the create that follows.
		}
		if err := s.revoke(ctx, assignment); err != nil {
			return s.revocationRefused(ctx, assignment, err)
		}
	}
	return nil
}

func importAssignment(_ context.Context, d *schema.ResourceData, _ *azure.Client) error {
	at, err := parseAssignmentID(strings.TrimSpace(d.Id()))
	d.SetId(assignmentID(at))
	return err
}

func saveAssignment(d *schema.ResourceData, state assignmentState) diag.Diagnostics {
	return report.Failure("record role assignment", state.ID, state.save(d))
}

// revoke deletes an offered assignment, unless another resource has taken it or has tried to.
func (s *service) revoke(ctx context.Context, a roles.Assignment) error {
	unlock, err := s.handovers.lock(ctx, a)
	if err == nil {
		defer unlock()
	}
	if !s.handovers.withdraw(a) {
		return nil
	}
	if s.handovers.isUnmet(a) {
		return errStillWanted
	}
	if err == nil {
		err = s.reach(ctx, a.Scope, func(ctx context.Context) error { return s.roles.DeleteAssignment(ctx, a) })
	}
	if err != nil && !errors.Is(err, errGone) {
		return err
	}
	s.handovers.noteRevoked(a)
	return nil
}
