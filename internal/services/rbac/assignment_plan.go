package rbac

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

const (
	roleIDAttribute    = "role_definition_id"
	roleNameAttribute  = "role_definition_name"
	delegatedAttribute = "delegated_managed_identity_resource_id"
	skipCheckAttribute = "skip_service_principal_aad_check"
)

// assignmentPlan derives every planned value from the configuration and prior state alone, so that the plan that
// Terraform repeats during apply agrees with the first. What it reads from Azure only leads to warnings, except in
// planPresence.
type assignmentPlan struct {
	*protocol.Plan
	service       *service
	config, prior assignmentState
	// old is the zero Assignment for a create.
	old roles.Assignment

	// roleBy is the attribute that gives the role, and role is its GUID where that is certain without asking Azure.
	roleBy, role string
	// changed lists the attributes in which the grant is known to differ, and unsure is set if it may differ in others.
	changed []string
	unsure  bool
}

func planAssignment(ctx context.Context, plan *protocol.Plan) {
	p := &assignmentPlan{Plan: plan, service: serviceOf(plan.Client), config: assignmentStateOf(plan.Config), prior: assignmentStateOf(plan.Prior)}
	p.old, _ = p.prior.recorded() // The state converter has checked the ID.
	if plan.Destroying() {
		p.service.doomed.Store(p.old.Name, true)
		p.checkHolders(givesUp)
		return
	}
	p.planRole()
	p.planScope()
	p.compare("principal_id", sameGUID)
	p.planSettings()

	sameGrant := !p.Creating() && len(p.changed) == 0 && !p.unsure
	if !sameGrant {
		p.Check(ctx, p.checkRole)
	}
	p.planIdentity(sameGrant)
	if p.Creating() {
		p.markReplacement()
		return
	}
	p.checkHolders(p.intent())
	p.planPresence(ctx)
}

// compare plans an attribute that is part of the grant.
func (p *assignmentPlan) compare(name string, same func(a, b string) bool) {
	switch unchanged := planText(p.Plan, name, same); {
	case !attribute.Known(p.Config, name):
		p.unsure = true
	case !unchanged:
		p.changed = append(p.changed, name)
	}
}

func (p *assignmentPlan) planRole() {
	if attribute.Known(p.Config, roleNameAttribute) && !p.config.namesRole(p.prior) {
		p.roleBy, p.role = roleIDAttribute, guidIn(p.config.RoleID)
		p.compare(roleIDAttribute, sameGUID)
		return
	}
	p.roleBy, p.role = roleNameAttribute, p.old.Role
	if !planText(p.Plan, roleNameAttribute, sameName) {
		// A new name may still be the same role, if that is being renamed.
		p.role, p.unsure = smbRoleNamed(p.config.RoleName), true
	}
}

func (p *assignmentPlan) planScope() {
	scope := scopeIn(p.config.Scope)
	respelt := !planText(p.Plan, "scope", sameScope) && !p.Creating() && accessScope(scope).Equal(p.old.Scope) &&
		accessScope(scopeIn(p.prior.Scope)).Equal(p.old.Scope)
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
	case !p.Creating() && effective.Equal(p.old.Scope):
		p.Keep("effective_scope")
	default:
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

// planSettings plans what can change in place.
func (p *assignmentPlan) planSettings() {
	planText(p.Plan, "description", sameText)
	sameCondition := planText(p.Plan, "condition", sameCondition)
	hasCondition := strings.TrimSpace(p.config.Condition) != ""
	switch {
	case isSet(p.Config, "condition_version"):
		planText(p.Plan, "condition_version", sameText)
		if p.config.ConditionVersion != "" && !hasCondition && attribute.Known(p.Config, "condition") {
			p.Fail("condition_version", "A condition_version needs a condition", "Set condition, or leave condition_version out.")
		}
	case sameCondition:
		p.Keep("condition_version")
	case !attribute.Known(p.Config, "condition"):
		p.SetUnknown("condition_version")
	case hasCondition:
		p.Set("condition_version", cty.StringVal("2.0"))
	default:
		p.Set("condition_version", cty.StringVal(""))
	}

	skip := p.Config.GetAttr(skipCheckAttribute)
	p.Set(skipCheckAttribute, skip)
	if !p.Creating() && (skip.IsNull() || skip.RawEquals(cty.False) && !isSet(p.Prior, skipCheckAttribute)) {
		p.Keep(skipCheckAttribute)
	}
	p.Set("leftover_ids", cty.ListValEmpty(cty.String))
}

// planIdentity plans what stays only if the assignment does.
func (p *assignmentPlan) planIdentity(sameGrant bool) {
	named := isSet(p.Config, "name")
	nameKept := named && planText(p.Plan, "name", sameGUID)
	delegationKept := planText(p.Plan, delegatedAttribute, resourceid.Equal)

	follow := []string{"id", roleIDAttribute}
	if p.roleBy == roleIDAttribute {
		follow[1] = roleNameAttribute
	}
	if !named {
		follow = append(follow, "name")
	}
	if isSet(p.Config, "principal_type") {
		p.planPrincipalType(sameGrant)
	} else {
		follow = append(follow, "principal_type")
	}
	if sameGrant && (nameKept || !named) && delegationKept {
		p.Keep(follow...)
		return
	}
	p.SetUnknown(follow...)

	if !delegationKept && attribute.Known(p.Config, delegatedAttribute) {
		p.changed = append(p.changed, delegatedAttribute)
	}
	if sameGrant && named && !nameKept && attribute.Known(p.Config, "name") {
		p.changed = append(p.changed, "name")
	}
	if (nameKept || sameGrant) && len(p.changed) > 0 {
		p.planGap(sameGrant)
	}
}

func (p *assignmentPlan) planPrincipalType(sameGrant bool) {
	if !planText(p.Plan, "principal_type", sameName) && sameGrant && p.config.PrincipalType != "" && p.old.PrincipalType != "" {
		p.Fail("principal_type", fmt.Sprintf("Principal %s is not of type %s", p.old.Principal, p.config.PrincipalType),
			fmt.Sprintf("Azure has it as %s, and refuses to change the type of an assignment's principal. Correct principal_type or leave it out.", p.old.PrincipalType))
	}
}

// planGap plans a change that Azure allows only once the old assignment is deleted.
func (p *assignmentPlan) planGap(sameGrant bool) {
	reason := "Azure cannot give one name to two assignments, and name is set and unchanged. To change the grant without a gap, leave name out or change it too."
	if sameGrant {
		reason = "Azure holds only one assignment for a scope, role and principal, and cannot change its name or delegated identity."
	}
	// Without a refresh this may be the plan that Terraform repeats during apply, when a value that was unknown has turned
	// out different. An update may not become a replacement there, so it stays an update, which refuses.
	if !p.service.refreshed.Load() {
		p.Warn("Role assignment "+p.old.Name+" cannot be updated", report.Paragraphs(reason, gapAdvice))
		return
	}
	for _, name := range p.changed {
		p.Replace(name)
	}
	p.Warn("Replacing role assignment "+p.old.Name+" leaves a gap in access", report.Paragraphs(
		"The old assignment is deleted before the new one is created, and access can take ten minutes to follow. Under create_before_destroy the apply fails instead.", reason))
}

// checkRole warns of a role that cannot be found, or that is unlikely to work where it is assigned.
func (p *assignmentPlan) checkRole(ctx context.Context) {
	scope := scopeIn(p.config.Scope)
	byName := p.roleBy == roleNameAttribute
	if !attribute.Known(p.Config, p.roleBy) || !byName && !scope.HasType(shareType) {
		return
	}
	if _, planned := p.plannedRole(); planned && byName {
		return
	}
	if !attribute.Known(p.Config, "scope") && p.Client.ConfiguredSubscription() != "" {
		scope = p.Client.ConfiguredSubscription().ID()
	}
	check := p.service.checkRole(ctx, scope, attribute.TextOf(p.Config, p.roleBy), byName)
	switch {
	case errors.Is(check.err, roles.ErrNoSuchName):
		p.Warn(fmt.Sprintf("No role named %q was found", p.config.RoleName), report.Paragraphs(
			fmt.Sprintf("No role of that name is assignable at %s. The apply fails unless the role exists at the assignment's scope by then.", check.scope),
			p.service.nearestRoles(ctx, check.scope, p.config.RoleName)))
	case check.err != nil:
	case scope.HasType(shareType) && smbRoles[check.role.GUID] == "" && hasFileDataActions(check.role):
		p.Warn(fileDataWarning(check.role, scope))
	}
	if byName && check.err == nil && check.role.GUID != p.old.Role {
		p.changed = append(p.changed, roleNameAttribute)
	}
}
