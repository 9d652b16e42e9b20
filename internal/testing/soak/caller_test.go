package soak

import (
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// pipeline is the object ID of the caller that applies the edits.
const pipeline = "b1be0000-0000-4000-8000-000000000001"

// ownerAccess gives the pipeline its right to write. Terraform manages it, and no edit takes it out of the configuration.
var ownerAccess = access{top, armsim.OwnerRole, pipeline}

// signIn leaves to an administrator the applies that give the pipeline its access, and a destroy, which takes it away.
func (s *sequence) signIn(next step, before snapshot) {
	if s.workspace.Env = s.tenant.EnvFor(s.pipeline); next.destroy || !before.present[ownerAccess.object()] {
		s.note("an administrator signs in")
		s.workspace.Env = s.tenant.Env()
	}
}

func (s *sequence) checkNoLockOut() {
	if slices.ContainsFunc(s.tenant.RoleAssignmentHistory(), func(event armsim.RoleAssignmentEvent) bool {
		return event.Deleted && s.accessOf(event.RoleAssignment).object() == ownerAccess.object() && s.signedInAsPipeline()
	}) {
		s.t.Error("the caller was locked out: it deleted its own Owner role assignment, which is still configured")
	}
}

func (s *sequence) signedInAsPipeline() bool {
	return s.workspace.Env["ARM_CLIENT_ID"] == s.pipeline.ClientID
}
