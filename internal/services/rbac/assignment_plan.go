package rbac

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func wantAssignment(plan *protocol.Plan) attribute.Map {
	wanted := wantAccess(plan)
	wanted[skipCheckAttribute] = plan.Config.GetAttr(skipCheckAttribute)
	if skip := wanted[skipCheckAttribute]; !plan.Creating() && (skip.IsNull() || skip.RawEquals(cty.False) && !attribute.IsSet(plan.Prior, skipCheckAttribute)) {
		wanted[skipCheckAttribute] = plan.Prior.GetAttr(skipCheckAttribute)
	}
	return wanted
}

// assignmentPlan derives every planned value from the configuration and prior state alone, so that the plan that
// Terraform repeats during apply agrees with the first. What it reads from Azure only leads to warnings, with the
// exceptions that docs/contributing/architecture.md lists.
type assignmentPlan struct {
	*lifecycle.Change[roles.Assignment]
	lookups *lookups
	// old is the zero Assignment for a create.
	old roles.Assignment

	// roleBy is the attribute that gives the role, and role is its GUID where that is certain without asking Azure.
	roleBy, role string
	// changed lists the attributes in which the access is known to differ, and unsure is set if it may differ in others.
	changed []string
	unsure  bool
}

func newAssignmentPlan(change *lifecycle.Change[roles.Assignment]) *assignmentPlan {
	p := &assignmentPlan{Change: change, lookups: lookupsOf(change.Client), old: change.Before()}
	p.AlsoGivesUp = leftoversIn(p.Prior)
	p.OnUnguarded = func() { p.checkLateWrite("", "") }
	return p
}

func planAssignment(ctx context.Context, change *lifecycle.Change[roles.Assignment]) {
	p := newAssignmentPlan(change)
	if p.Destroying() {
		p.Check(ctx, p.checkOwnAccess)
		return
	}
	p.planRole()
	p.planScope()
	warnOfConditionVersion(p.Plan)
	p.compare("principal_id")

	sameAccess := !p.Creating() && len(p.changed) == 0 && !p.unsure
	if !sameAccess {
		p.CheckAfterOthers(ctx, p.checkRole)
		p.warnOfMissingScope(ctx)
	}
	p.planIdentity(sameAccess)
	p.checkExclusive(false)
	if !attribute.Known(p.Config, "scope", roleIDAttribute, roleNameAttribute, "principal_id") {
		p.checkLateWrite("", guidIn(attribute.StringOf(p.Config, "principal_id")))
	}
	if p.Creating() {
		p.NeverKept = p.roleIsNew()
		return
	}
	if !sameAccess || len(p.changed)+len(p.AlsoGivesUp) > 0 {
		p.Check(ctx, p.checkOwnAccess)
	}
	p.planPresence(ctx)
}

// roleIsNew reports a role that this plan creates. It may take an old one's name, and that cannot be deleted while it is assigned.
func (p *assignmentPlan) roleIsNew() bool {
	return p.roleBy == roleNameAttribute && slices.ContainsFunc(p.plannedRoles(), func(e lifecycle.Entry[roles.Definition]) bool { return e.Action == lifecycle.Gains })
}

// compare notes whether an attribute that is part of the access changes.
func (p *assignmentPlan) compare(name string) {
	switch {
	case !attribute.Known(p.Config, name):
		p.unsure = true
	case p.Changes(name):
		p.changed = append(p.changed, name)
	}
}

// planRole goes by the argument that changes if there are both, as there also are under ignore_changes.
func (p *assignmentPlan) planRole() {
	named := attribute.IsSet(p.Config, roleNameAttribute)
	if !named || attribute.IsSet(p.Config, roleIDAttribute) && (p.Changes(roleIDAttribute) || !p.Changes(roleNameAttribute)) {
		p.roleBy, p.role = roleIDAttribute, guidIn(attribute.StringOf(p.Config, roleIDAttribute))
		p.compare(roleIDAttribute)
		p.unsure = p.unsure || named && p.Changes(roleNameAttribute)
		return
	}
	p.roleBy, p.role = roleNameAttribute, p.old.Role
	if p.Changes(roleNameAttribute) {
		// A new name may still be the same role, if that is being renamed.
		p.role, p.unsure = smbRoleNamed(attribute.StringOf(p.Config, roleNameAttribute)), true
	}
}

// planOtherRoleArgument marks the argument unknown that does not give the role.
func (p *assignmentPlan) planOtherRoleArgument() {
	for _, name := range []string{roleIDAttribute, roleNameAttribute} {
		if name != p.roleBy && !p.Changes(name) {
			p.SetUnknown(name)
		}
	}
}

func (p *assignmentPlan) planScope() {
	scope := scopeIn(attribute.StringOf(p.Config, "scope"))
	respelt := !p.Creating() && p.Changes("scope") && accessScope(scope).Equal(p.old.Scope) &&
		accessScope(scopeIn(attribute.StringOf(p.Prior, "scope"))).Equal(p.old.Scope)
	switch {
	case respelt && !attribute.Known(p.Config, p.roleBy):
		p.SetUnknown("scope") // Whether the two spellings of a share are one scope depends on the role.
	case respelt && smbRoles[p.role] != "" && attribute.Known(p.Config, "scope"):
		p.Keep("scope")
	}

	switch effective := effectiveScope(scope, p.role); {
	case !attribute.Known(p.Config, "scope"), p.role == "" && scope.HasType(shareType):
		p.SetUnknown("effective_scope")
		p.unsure = true
	case p.Creating() || !effective.Equal(p.old.Scope):
		p.Set("effective_scope", cty.StringVal(effective.String()))
		p.changed = append(p.changed, "effective_scope")
		if !p.Creating() && effective.Equal(effectiveScope(p.old.Scope, p.old.Role)) {
			p.warnOfNewAccess(effective)
		}
	}
}

func (p *assignmentPlan) warnOfNewAccess(effective resourceid.ID) {
	p.Warn(fmt.Sprintf("This turns on SMB access to share %s for %s", effective.Name(), p.old.Principal), report.Paragraphs(
		fmt.Sprintf("Role assignment %s gives %q on shares/%s, which Azure accepts but which gives no access. This plan moves it to:", p.old.Name, smbRoles[p.old.Role], effective.Name()),
		"  "+effective.String(),
		"If the principal should not reach the share's files, remove the resource instead."))
}

// planIdentity marks id, and what follows from it, unknown when the update may create a new role assignment.
func (p *assignmentPlan) planIdentity(sameAccess bool) {
	named := attribute.IsSet(p.Config, "name")
	nameKept, delegationKept := named && !p.Changes("name"), !p.Changes(delegatedAttribute)
	if given := attribute.StringOf(p.Config, "principal_type"); sameAccess && p.Changes("principal_type") && given != "" && p.old.PrincipalType != "" {
		p.Fail("principal_type", fmt.Sprintf("Principal %s is not of type %s", p.old.Principal, given),
			fmt.Sprintf("Azure has it as %s, and refuses to change the type of an assignment's principal. Correct principal_type or leave it out.", p.old.PrincipalType))
	}
	if sameAccess && (nameKept || !named) && delegationKept {
		return
	}
	p.SetUnknown("id")
	for _, name := range []string{"name", "principal_type"} {
		if !attribute.IsSet(p.Config, name) {
			p.SetUnknown(name)
		}
	}
	p.planOtherRoleArgument()
	if !delegationKept && attribute.Known(p.Config, delegatedAttribute) {
		p.changed = append(p.changed, delegatedAttribute)
	}
	if sameAccess && named && !nameKept && attribute.Known(p.Config, "name") {
		p.changed = append(p.changed, "name")
	}
	if (nameKept || sameAccess) && len(p.changed) > 0 {
		p.planGap(sameAccess)
	}
}

// planGap plans a change that Azure allows only once the old assignment is deleted.
func (p *assignmentPlan) planGap(sameAccess bool) {
	reason := "Azure cannot give one name to two assignments, and name is set and unchanged. To change the access without a gap, leave name out or change it too."
	if sameAccess {
		reason = "Azure holds only one assignment for a scope, role and principal, and cannot change its name or delegated identity."
	}
	// Without a refresh this may be the plan that Terraform repeats during apply, when a value that was unknown has turned
	// out different. An update may not become a replacement there, so it stays an update, which refuses.
	if !p.Refreshed {
		p.Warn("Role assignment "+p.old.Name+" cannot be updated", report.Paragraphs(reason, gapAdvice))
		return
	}
	for _, name := range p.changed {
		p.Replace(name)
	}
	p.Warn("Replacing role assignment "+p.old.Name+" leaves a gap in access", report.Paragraphs(
		"The old assignment is deleted before the new one is created, and access can take ten minutes to follow. Under create_before_destroy the apply fails instead.", reason))
}

// checkRole warns of a role that cannot be found, or that is unlikely to work where it is assigned. It reports doubt if a
// resource that is planned later may define the role.
func (p *assignmentPlan) checkRole(ctx context.Context) (doubt bool) {
	scope, name := scopeIn(attribute.StringOf(p.Config, "scope")), attribute.StringOf(p.Config, roleNameAttribute)
	byName, id := p.roleBy == roleNameAttribute, guidIn(attribute.StringOf(p.Config, roleIDAttribute))
	warnOfScope(p.Plan, scope)
	if !attribute.Known(p.Config, p.roleBy) || name == "" && !roleMattersAt(scope) {
		return false
	}
	planned := p.plannedRoles()
	if !byName {
		planned = lifecycle.Planned[roles.Definition](p.Client, roles.Definition{GUID: id}.ID().Key())
	}
	if at := slices.IndexFunc(planned, func(e lifecycle.Entry[roles.Definition]) bool { return e.Action != lifecycle.GivesUp }); at >= 0 {
		// The apply warns of a file share for a role that it writes.
		if role := planned[at].Object; !planned[at].Written || !scope.HasType(shareType) {
			warnOfRoleAt(p.Plan, scope, role.AsCustom())
		}
		if byName {
			p.useRole(planned[at].Object.GUID)
		}
		return false
	}
	if !attribute.Known(p.Config, "scope") && p.Client.ConfiguredSubscription() != "" {
		scope = p.Client.ConfiguredSubscription().ID()
	}
	check := p.lookups.checkRole(ctx, scope, attribute.StringOf(p.Config, p.roleBy), byName)
	switch {
	case errors.Is(check.err, roles.ErrNoSuchName):
		p.Warn(fmt.Sprintf("No role named %q was found", name), report.Paragraphs(
			fmt.Sprintf("No role of that name is assignable at %s. The apply fails unless the role exists at the assignment's scope by then.", check.scope),
			p.lookups.nearestRoles(ctx, check.scope, name)))
		return true
	case check.err != nil:
		return false
	// An argument that does not change may be there only through ignore_changes.
	case id != "" && name != "" && (check.role.GUID != id || !sameName(check.role.Name, name)) && p.Changes(roleIDAttribute) && p.Changes(roleNameAttribute):
		p.Warn(fmt.Sprintf("The role named %q is not %s", name, id), "The apply fails unless role_definition_name and role_definition_id agree by then.")
	default:
		warnOfRoleAt(p.Plan, scope, check.role)
	}
	if byName {
		if p.useRole(check.role.GUID); check.role.GUID != p.old.Role {
			p.changed = append(p.changed, roleNameAttribute)
		}
	}
	return false
}

// plannedRoles returns what this plan does with the roles that have, or had, the configured name.
func (p *assignmentPlan) plannedRoles() []lifecycle.Entry[roles.Definition] {
	return lifecycle.Planned[roles.Definition](p.Client, roles.NameKey(attribute.StringOf(p.Config, roleNameAttribute)))
}

// useRole tells the ledger which role a name stands for.
func (p *assignmentPlan) useRole(guid string) {
	p.Refine = func(a roles.Assignment) roles.Assignment {
		a.Role = guid
		return a
	}
}
