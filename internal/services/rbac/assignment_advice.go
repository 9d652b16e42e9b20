package rbac

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

var errNeedsGap = errors.New("Azure allows this change only once the old assignment is deleted, and an update never leaves a gap in access. Nothing was changed")

const gapAdvice = "To accept the gap, plan again with refresh on, or with -replace, which shows a replacement. " +
	"To change a scope, role or principal without one, leave name out or change it too."

// describe completes "Cannot assign".
func describe(a roles.Assignment) string {
	return fmt.Sprintf("role %s to %s at %s", a.Role, a.Principal, a.Scope)
}

// refusal explains why a resource could not get its grant.
func (r assignmentResource) refusal(ctx context.Context, effort *acquisition, err error) diag.Diagnostics {
	var held *heldError
	if !errors.As(err, &held) {
		return append(report.Failure("assign", describe(effort.want), err, assignAdvice(err), effort.lockAdvice(ctx, effort.want, err)), effort.seizure()...)
	}
	if effort.handovers.claimed(held.existing) {
		return report.Failure("assign", describe(effort.want), err,
			"Another resource in this apply has the same scope, role and principal, and Azure holds only one assignment for them. Remove one of the two.")
	}
	diags := report.AlreadyExists("role assignment", r.typeName, assignmentID(held.existing))
	advice := "If this is a replacement under create_before_destroy, the assignment is this resource's own: run terraform untaint, or leave out -replace."
	if effort.giving {
		advice = "This resource is in state with its old assignment. Destroy that first, or keep it under another address."
	}
	diags[0].Detail = report.Paragraphs(diags[0].Detail, "Azure holds only one assignment for a scope, role and principal, and no resource in this apply gave this one up in time. "+
		"If another resource here holds it, do not import it: remove the duplicate or, if that one is giving it up, apply again or add a moved block.", advice)
	return diags
}

func assignAdvice(err error) string {
	switch {
	case azure.HasCode(err, "PrincipalNotFound"):
		return "principal_id must be an object ID. The usual mistake is an application's client ID: use the object_id of its service principal, or a managed identity's principal_id. " +
			"If the principal was created moments ago, set principal_type or apply again."
	case azure.HasCode(err, "UnmatchedPrincipalType"):
		return "Correct principal_type or leave it out. skip_service_principal_aad_check = true also claims that the principal is a service principal."
	case azure.HasCode(err, "RoleDefinitionDoesNotExist", "RoleAssignmentScopeNotAssignableToRoleDefinition"):
		return "A custom role can be assigned only at and below its assignable scopes, and one with data actions never at a management group."
	case errors.Is(err, errNameTaken), azure.HasCode(err, "RoleAssignmentUpdateNotPermitted"):
		return "A name is unique in the whole tenant, and its assignment keeps its scope, role and principal for good. Leave name out, or choose another."
	case azure.HasCode(err, "RoleAssignmentLimitExceeded"):
		return "Remove unused assignments, or give the role to a group in place of its members. A change needs room for one more, since it creates before it deletes."
	case azure.IsForbidden(err):
		return "The caller needs Microsoft.Authorization/roleAssignments/write at the scope, as Owner and Role Based Access Control Administrator have. Azure also answers so for a management group that does not exist."
	case azure.InDoubt(err):
		return "Azure may have made the assignment all the same, so it is recorded in state. The next plan finds out."
	}
	return ""
}

func (s *service) revocationRefused(ctx context.Context, a roles.Assignment, err error, advice ...string) diag.Diagnostics {
	if errors.Is(err, errStillWanted) {
		advice = append(advice, "Deleting it would end access that is still configured. See the other resource's error, then apply again, with -parallelism at 10 or more. Do not import the assignment.")
	}
	if azure.HasCode(err, "CannotDeleteLastRbacAdminAssignment") {
		advice = append(advice, "A subscription must keep an Owner or User Access Administrator. Give one of them to another principal first.")
	}
	return report.Failure("delete role assignment", a.ID(), err, append(advice, s.lockAdvice(ctx, a, err))...)
}

// lockAdvice names the locks behind a refusal, of which Azure's message gives only the scopes.
func (s *service) lockAdvice(ctx context.Context, a roles.Assignment, err error) string {
	if !azure.HasCode(err, "ScopeLocked") {
		return ""
	}
	locks, _ := s.roles.LocksOver(ctx, a.Scope) // The caller may lack the right to list them.
	if len(locks) == 0 {
		return "A management lock at or above " + a.Scope.String() + " forbids this. Remove the lock, apply again, and put it back."
	}
	names := make([]string, len(locks))
	for i, lock := range locks {
		names[i] = fmt.Sprintf("%s (%s) on %s", strconv.Quote(lock.Name), lock.Level, lock.Scope)
	}
	return "Remove the management lock, apply again, and put it back:\n" + report.Bullets(names...)
}

// warnings tells what the plan could not know about a written assignment.
func (q *acquisition) warnings(written roles.Assignment) diag.Diagnostics {
	diags := q.seizure()
	if role, _ := q.roles.Written(written.Role); written.Scope.HasType(shareType) && hasFileDataActions(role) {
		diags = append(diags, report.Warning(fileDataWarning(role, written.Scope))...)
	}
	return diags
}

func (q *acquisition) seizure() diag.Diagnostics {
	if q.seized == nil {
		return nil
	}
	return report.Warning("Took over role assignment "+q.seized.Name+" before its holder let go",
		"This apply passes grants between resources, as after a shortened count list, and so many were waiting that Terraform could not start their holders. This resource now manages:",
		"  "+q.seized.ID(),
		"If no resource in this apply held it before, it was made elsewhere, and destroying this resource will delete it.")
}
