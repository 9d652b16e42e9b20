package soak

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// pipeline is the object ID of the caller that applies the edits, or of the directory group that gives it access.
const pipeline = "b1be0000-0000-4000-8000-000000000001"

func (s *sequence) addPipeline(throughGroup bool) {
	if !throughGroup {
		s.pipeline = s.tenant.AddCaller(armsim.Caller{ObjectID: pipeline})
		return
	}
	s.note("the pipeline has its access through a directory group")
	s.pipeline = s.tenant.AddCaller(armsim.Caller{})
	s.tenant.AddPrincipal(armsim.Principal{ID: pipeline, Type: armsim.GroupPrincipal})
	s.tenant.AddPrincipal(armsim.Principal{ID: s.pipeline.ObjectID, MemberOf: []string{pipeline}})
}

// ownerAccess gives the pipeline its right to write. Terraform manages it, and no edit takes it out of the configuration.
var ownerAccess = access{top, armsim.OwnerRole, pipeline}

// signIn leaves to an administrator the applies that give the pipeline its access, and a destroy, which takes it away.
func (s *sequence) signIn(next step, before snapshot) {
	if s.workspace.Env = s.tenant.EnvFor(s.pipeline); next.destroy || !before.present[ownerAccess.object()] {
		s.note("an administrator signs in")
		s.workspace.Env = s.tenant.Env()
	}
}

// rememberOwnerAddress keeps the last role assignments in which the pipeline's access was where state has it.
func (s *sequence) rememberOwnerAddress() {
	if s.snapshot().held[s.configured()[ownerAccess.object()]] == ownerAccess.object() {
		s.safeRoleAssignments = s.roleAssignments.clone()
	}
}

// undoUnsafeEdit takes back the edits of a plan that refused to pass the pipeline's access to another address.
func (s *sequence) undoUnsafeEdit(plan acctest.Result) (undone bool) {
	if s.safeRoleAssignments == nil || !slices.ContainsFunc(plan.Errors, func(d acctest.Diagnostic) bool { return strings.Contains(d.Detail, "moved block") }) {
		return false
	}
	refused := s.configured()[ownerAccess.object()]
	s.roleAssignments = s.safeRoleAssignments.clone()
	s.yieldToOthers()
	s.note("the plan is refused, so the role assignments stay as they were: %v", plan.Errors)
	return s.configured()[ownerAccess.object()] != refused
}

func (s *sequence) checkNoLockOut() {
	if s.workspace.Env["ARM_CLIENT_ID"] == s.pipeline.ClientID && slices.ContainsFunc(s.tenant.RoleAssignmentHistory(), func(event armsim.RoleAssignmentEvent) bool {
		return event.Deleted && s.accessOf(event.RoleAssignment).object() == ownerAccess.object()
	}) {
		s.t.Error("the caller was locked out: it deleted its own Owner role assignment, which is still configured")
	}
}
