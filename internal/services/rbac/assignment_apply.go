package rbac

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

type assignmentOperation = lifecycle.Operation[roles.Assignment]

var errNeedsGap = errors.New("Azure allows this change only once the old assignment is deleted, and an update never leaves a gap in access. Nothing was changed")

const gapAdvice = "To accept the gap, plan again with refresh on, or with -replace, which shows a replacement. " +
	"To change a scope, role or principal without one, leave name out or change it too."

func createAssignment(ctx context.Context, op *assignmentOperation) {
	want, ok := resolve(ctx, op)
	if !ok {
		if left, exists := op.Store.Abandon(want); exists {
			op.Record(op.Planned, left)
		}
	} else if result, _ := op.Create(ctx, want); result.Exists {
		recordAssignments(ctx, op, op.Planned, result.Object)
		warnOfFileDataRole(op, want)
	}
}

// resolveRole looks up the GUID of a named role, which the plan could not know.
func resolveRole(ctx context.Context, op *assignmentOperation, want roles.Assignment) (_ roles.Assignment, ok bool) {
	// The plan cannot tell both role arguments from one of them and ignore_changes, but this configuration can.
	configured, l := expandAccess(op.Config), lookupsOf(op.Client)
	both := attribute.IsSet(op.Config, roleIDAttribute) && attribute.IsSet(op.Config, roleNameAttribute) && !attribute.Known(op.Planned, "id")
	if both {
		want.RoleName = presentName(protocol.PrivateState(ctx).Renamed, configured.RoleName)
	}
	if want.Role == "" || both {
		role, err := l.findRole(ctx, want.Scope, want.RoleName)
		if err != nil {
			op.Report(l.roleNotFound(ctx, want.Scope, want.RoleName, err))
			return want, false
		}
		if want.Role = role.GUID; both && role.GUID != configured.Role {
			op.Fail(ctx, "create", want, fmt.Errorf("role_definition_name is the role %s, but role_definition_id is %s", role.GUID, configured.Role), "Make them agree, or leave one out.")
			return want, false
		}
	}
	return want, true
}

// resolve looks up the role, and the tenant of a delegated assignment.
func resolve(ctx context.Context, op *assignmentOperation) (want roles.Assignment, ok bool) {
	if want, ok = resolveRole(ctx, op, expandAssignment(op.Planned)); !ok {
		return want, false
	}
	if op.Config.GetAttr(skipCheckAttribute).RawEquals(cty.True) {
		want.AssumedType = "ServicePrincipal"
	}
	want.AwaitsPrincipal = op.HasOwnTimeout()
	if subscription, inSubscription := want.Scope.Subscription(); inSubscription && want.DelegatedIdentity != "" {
		var err error
		if want.Tenant, err = hierarchy.For(op.Client).TenantOf(ctx, subscription); err != nil {
			op.Fail(ctx, "create", want, fmt.Errorf("reading the tenant of subscription %s: %w", subscription, err))
			return want, false
		}
	}
	return want, true
}

func readAssignment(ctx context.Context, op *assignmentOperation) {
	leftovers := refreshLeftovers(ctx, op)
	switch current, found := op.Read(ctx); {
	case found:
		protocol.PrivateState(ctx).Unanswered = false
		recordRoleNameAndLeftovers(ctx, op, op.Prior, current, leftovers)
	case op.Gone() && len(leftovers) > 0 && leftovers[0].Role != "":
		recordAssignments(ctx, op, op.Prior, leftovers[0], leftovers[1:]...)
	case op.Gone() && len(leftovers) > 0:
		op.Revert() // It waits in state until its leftover can be read.
	}
}

// updateAssignment creates the wanted assignment before it deletes any other that the resource holds.
func updateAssignment(ctx context.Context, op *assignmentOperation) {
	old := expandAssignment(op.Prior)
	want, ok := resolve(ctx, op)
	if ok && needsGap(old, want) {
		op.Fail(ctx, "update", old, errNeedsGap, gapAdvice)
	}
	leftovers := readLeftovers(ctx, op, leftoversIn(op.Prior))
	if op.Failed() {
		if left, exists := op.Store.Abandon(want); exists {
			recordAssignments(ctx, op, op.Prior, old, append(leftoversIn(op.Prior), left)...)
		}
		return
	}
	leaving := slices.DeleteFunc(append([]roles.Assignment{old}, leftovers...), want.SameAccess)
	offer(op, leaving)
	if at := slices.IndexFunc(leftovers, want.SameAccess); at >= 0 {
		op.Store.Leave(leftovers[at]) // The create below takes it.
	}

	var result azure.Result[roles.Assignment]
	if old.SameAccess(want) {
		want.Name, want.Tenant = old.Name, old.Tenant
		result, ok = updateInPlace(ctx, op, want)
	} else {
		result, ok = op.Create(ctx, want)
	}
	private := protocol.PrivateState(ctx)
	private.Unanswered = !ok && (result.Exists || private.Unanswered)
	if !ok {
		held := withdraw(op, leaving)
		if old.SameAccess(want) {
			held = slices.Insert(held, 0, old)
		} else if result.Exists {
			held = append(held, result.Object)
		}
		recordFailure(ctx, op, old, held)
		return
	}
	undeleted := slices.DeleteFunc(leaving, func(assignment roles.Assignment) bool {
		return op.Delete(ctx, assignment, "The new assignment is in place. This one is kept in leftover_ids, and the next apply deletes it or passes it on.")
	})
	recordAssignments(ctx, op, op.Planned, result.Object, undeleted...)
	if result.Sent {
		warnOfFileDataRole(op, want)
	}
}

// updateInPlace also writes again an assignment that went with its scope: see planPresence.
func updateInPlace(ctx context.Context, op *assignmentOperation, want roles.Assignment) (azure.Result[roles.Assignment], bool) {
	if !attribute.Known(op.Planned, leftoversAttribute) || isAtNewGroup(op.Client, want) {
		if _, err := op.Store.Read(ctx, want); errors.Is(err, azure.ErrGone) {
			return op.Create(ctx, want)
		}
	}
	return op.Update(ctx, want)
}

func isAtNewGroup(client *azure.Client, a roles.Assignment) bool {
	return a.Scope.Kind() == resourceid.KindManagementGroup && client.OutcomeOf(a.Scope) == azure.Created
}

// offer comes before any delete, since that may wait for the rest of the apply, which may be waiting for another of these.
func offer(op *assignmentOperation, leaving []roles.Assignment) {
	for _, assignment := range leaving {
		op.Store.Offer(assignment)
	}
}

// withdraw ends the offers after a failure, and returns the assignments that were neither taken nor deleted.
func withdraw(op *assignmentOperation, offered []roles.Assignment) []roles.Assignment {
	return slices.DeleteFunc(offered, func(a roles.Assignment) bool { return !op.Store.Withdraw(a) })
}

// recordFailure records the assignments that the resource still holds, with the first as its own.
func recordFailure(ctx context.Context, op *assignmentOperation, old roles.Assignment, held []roles.Assignment) {
	if len(held) == 0 || held[0].Role == "" {
		// Terraform keeps the resource in state, where it must not go on naming what is now another's. Under a name that
		// does not exist, the next refresh drops it.
		if old.Name = uuid.NewString(); len(held) == 0 {
			op.ForgetWrite()
		}
		held = slices.Insert(held, 0, old)
	}
	recordAssignments(ctx, op, op.Prior, held[0], held[1:]...)
}

// needsGap reports a change that Azure allows only once the old assignment is deleted.
func needsGap(old, want roles.Assignment) bool {
	if old.SameAccess(want) {
		return want.Name != "" && want.Name != old.Name || !resourceid.Equal(old.DelegatedIdentity, want.DelegatedIdentity)
	}
	return want.Name == old.Name
}

func deleteAssignment(ctx context.Context, op *assignmentOperation) {
	own := expandAssignment(op.Prior)
	leftovers := readLeftovers(ctx, op, leftoversIn(op.Prior))
	if op.Failed() {
		return
	}
	leaving := append([]roles.Assignment{own}, leftovers...)
	offer(op, leaving)
	if !slices.ContainsFunc(leftovers, func(leftover roles.Assignment) bool { return !op.Delete(ctx, leftover) }) && !op.Keeps(ctx, own) {
		op.Delete(ctx, own)
	}
	if op.Failed() && len(leftovers) > 0 {
		recordFailure(ctx, op, own, withdraw(op, leaving))
	}
}

// recordAssignments records every assignment that the resource is responsible for, and the name of its own one's role.
func recordAssignments(ctx context.Context, op *assignmentOperation, held cty.Value, own roles.Assignment, leftovers ...roles.Assignment) {
	op.Record(held, own)
	recordRoleNameAndLeftovers(ctx, op, held, own, leftovers)
}

func recordRoleNameAndLeftovers(ctx context.Context, op *assignmentOperation, held cty.Value, own roles.Assignment, leftovers []roles.Assignment) {
	name := attribute.StringOf(held, roleNameAttribute)
	if role := attribute.StringOf(held, roleIDAttribute); role != "" && guidIn(role) != own.Role {
		name = ""
	}
	if name == "" || op.Planned.IsNull() {
		recorded := name
		if name = lookupsOf(op.Client).roleName(ctx, own, recorded); recorded != "" && name != recorded {
			noteRename(ctx, op.Client, own, recorded, name)
		}
	}
	op.RecordValues(attribute.Map{
		roleNameAttribute:  attribute.StringValue(name),
		leftoversAttribute: attribute.ListValue(attribute.Each(leftovers, assignmentID), cty.StringVal),
	})
}

// warnOfFileDataRole covers a role that this apply wrote, which the plan could not check.
func warnOfFileDataRole(op *assignmentOperation, written roles.Assignment) {
	if role, _ := roles.For(op.Client).Definitions.Written(roles.Definition{GUID: written.Role}.ID()); written.Scope.HasType(shareType) && hasFileDataActions(role) {
		op.Report(report.Warning(fileDataWarning(role, written.Scope)))
	}
}
