package rbac

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// plannedRole reports whether this plan gives the configured role name to a role, and whether that role is new to it.
func (p *assignmentPlan) plannedRole() (isNew, planned bool) {
	value, planned := p.service.plannedRoles.Load(strings.ToLower(strings.TrimSpace(p.config.RoleName)))
	return value == true, planned
}

// markReplacement tells the delete half of a replacement what is about to be created.
func (p *assignmentPlan) markReplacement() {
	if isNew, _ := p.plannedRole(); isNew {
		return // The same name may now be another role, and the old one cannot go while it is assigned.
	}
	if attribute.Known(p.Config, "scope", roleIDAttribute, roleNameAttribute, "principal_id", "name", delegatedAttribute) {
		note, _ := json.Marshal(p.config) // Strings always encode.
		p.MarkReplacement(string(note))
	}
}

// comesBack reports the delete half of a replacement whose create can take over the assignment as it is.
func comesBack(ctx context.Context, state assignmentState, old roles.Assignment) bool {
	note, replacing := protocol.Replacement(ctx)
	var next assignmentState
	if !replacing || json.Unmarshal([]byte(note), &next) != nil {
		return false
	}
	sameRole := guidIn(next.RoleID) == old.Role || next.RoleName != "" && sameName(next.RoleName, state.RoleName)
	want := next.wanted(old.Role)
	return sameRole && want.Grant() == old.Grant() && !needsGap(old, want)
}
