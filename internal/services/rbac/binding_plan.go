package rbac

import (
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

func wantBinding(plan *protocol.Plan) attribute.Map {
	wanted := wantAccess(plan)
	if !attribute.IsSet(plan.Config, exclusiveAttribute) {
		wanted[exclusiveAttribute] = cty.False
	}
	if plan.Creating() {
		wanted["principal_type"] = plan.Config.GetAttr("principal_type")
	}
	return wanted
}

// bindingPlan plans the role and scope as a single role assignment's are planned, and then each principal.
type bindingPlan struct {
	*assignmentPlan
	before binding
	listed principalSet
	// stays is set if the role and scope surely do not change.
	stays bool
	// givesUp holds the names of the assignments that the apply deletes, or may.
	givesUp map[string]bool
}

func planBinding(ctx context.Context, change *lifecycle.Change[roles.Assignment]) {
	p := &bindingPlan{assignmentPlan: newAssignmentPlan(change), before: bindingIn(change.Prior), listed: listedIn(change.Config), givesUp: map[string]bool{}}
	if p.Destroying() {
		p.enterAssignments(ctx)
		return
	}
	p.planRole()
	p.planScope()
	warnOfConditionVersion(p.Plan)
	if p.stays = !p.Creating() && len(p.changed) == 0 && !p.unsure; !p.stays {
		p.CheckAfterOthers(ctx, p.checkRole)
		p.warnOfMissingScope(ctx)
		p.SetUnknown("id")
		p.planOtherRoleArgument()
	}
	if !p.Creating() {
		p.planPrincipals()
		p.planOthers()
		p.warnOfLeftOut()
	}
	p.enterAssignments(ctx)

	exclusive := isExclusive(p.Config)
	mayRemove := exclusive || !p.Creating() && !attribute.Known(p.Config, exclusiveAttribute)
	if mayRemove || len(p.listed) > 0 || !attribute.Known(p.Config, principalsAttribute) {
		p.checkExclusive(mayRemove)
	}
	if exclusive && (!p.stays || !isExclusive(p.Prior)) {
		p.Check(ctx, p.checkOthers)
	}
	switch {
	case p.Creating():
		p.markReplacement()
	case len(p.before.assignments) > 0:
		p.old = p.before.assignments[0]
		p.planPresence(ctx)
	}
}

// planPrincipals shows only the principals that join or leave, in whatever letter case the rest are now written.
func (p *bindingPlan) planPrincipals() {
	configured := p.Config.GetAttr(principalsAttribute)
	if elements := attribute.Elements(configured); len(elements) > 0 && p.Changes(principalsAttribute) {
		asInState := respelling(p.Prior)
		p.Set(principalsAttribute, cty.SetVal(attribute.Each(elements, func(principal cty.Value) cty.Value {
			if !principal.IsKnown() || principal.IsNull() {
				return principal
			}
			return asInState(principal.AsString())
		})))
	}
	if !p.stays || !configured.IsWhollyKnown() {
		p.SetUnknown(assignmentsAttribute)
	} else if p.Changes(principalsAttribute) {
		ids := attribute.Map{}
		for principal := range p.listed {
			ids[principal] = cty.UnknownVal(cty.String)
		}
		for _, a := range p.before.assignments {
			if p.listed.has(a) {
				ids[a.Principal] = cty.StringVal(a.ID().String())
			}
		}
		p.Set(assignmentsAttribute, idsValue(ids))
	}
}

// planOthers empties other_principal_ids for an exclusive binding, which is how the plan shows whom it removes.
func (p *bindingPlan) planOthers() {
	switch exclusive := isExclusive(p.Config); {
	case !p.stays, !attribute.Known(p.Config, exclusiveAttribute), !exclusive && !attribute.Known(p.Config, principalsAttribute):
		p.SetUnknown(othersAttribute)
	case exclusive && len(p.before.others) > 0:
		p.Set(othersAttribute, cty.SetValEmpty(cty.String))
	case !exclusive && p.Changes(principalsAttribute):
		p.Set(othersAttribute, attribute.SetValue(p.before.afterImport(p.Private.Import, p.Config).others, cty.StringVal))
	}
}

// afterImport counts among the others whomever an import took and the configuration does not list, so that they are not
// deleted as the binding's own. After `terraform import`, which sees no configuration, the same plan could be that of a
// principal who was listed and has since been taken off. That one must be deleted, so only an exclusive binding, which
// removes both, still makes the difference.
func (b binding) afterImport(imported protocol.Import, config cty.Value) binding {
	listed, others := listedIn(config), newPrincipalSet(b.others)
	if imported == protocol.ImportedNow || imported == protocol.ImportedEarlier && isExclusive(config) {
		b.assignments = slices.DeleteFunc(slices.Clone(b.assignments), func(a roles.Assignment) bool {
			others[a.Principal] = true
			return !listed.has(a)
		})
	}
	b.others = slices.DeleteFunc(others.sorted(), func(principal string) bool { return listed[principal] })
	return b
}

// enterAssignments tells the ledger what becomes of each assignment, and checks those that the binding gives up.
func (p *bindingPlan) enterAssignments(ctx context.Context) {
	held, want := p.before.assignments, roles.Assignment{}
	known, allListed := true, true
	if !p.Destroying() {
		held, want = p.before.afterImport(p.Private.Import, p.Config).assignments, p.After()
		known, allListed = attribute.Known(p.Config, "scope", p.roleBy) && (want.Role != "" || p.Creating()), attribute.Known(p.Config, principalsAttribute)
	}
	kept := principalSet{}
	actions := attribute.Each(held, func(a roles.Assignment) lifecycle.Action {
		mayStay := !p.Destroying() && (!known || sameRoleAndScope(want, a)) && (p.listed.has(a) || !allListed)
		if kept[a.Principal] = mayStay && known && p.listed.has(a); kept[a.Principal] {
			return lifecycle.Keeps
		}
		if p.givesUp[a.Name] = true; mayStay {
			return lifecycle.MayGiveUp
		}
		return lifecycle.GivesUp
	})
	p.Check(ctx, func(ctx context.Context) {
		for _, retaken := range p.checkLeftovers(ctx, func(a roles.Assignment) bool { return sameRoleAndScope(want, a) && p.listed.has(a) }) {
			kept[retaken.Principal] = true
		}
		for i, a := range held {
			if actions[i] != lifecycle.Keeps {
				p.checkIfOwn(ctx, a, actions[i] == lifecycle.GivesUp)
			}
		}
	})

	var dropped []string
	for i, a := range held {
		if p.Enter(ctx, actions[i], a); actions[i] == lifecycle.GivesUp && !p.Destroying() && !p.listed.has(a) {
			dropped = append(dropped, a.Principal)
		}
	}
	p.warnOfImported(dropped)
	for _, leftover := range p.AlsoGivesUp {
		p.givesUp[leftover.Name] = true
		p.Enter(ctx, lifecycle.GivesUp, leftover)
	}
	for _, principal := range p.listed.sorted() {
		if known && !kept[principal] {
			p.Enter(ctx, lifecycle.Gains, assignmentTo(want, principal))
		}
	}
	if !allListed {
		p.checkLateWrite("", "")
	} else if !known {
		p.checkLateWrite("", p.listed.sorted()...)
	}
}

func (p *bindingPlan) warnOfImported(dropped []string) {
	if p.Private.Import != "" && len(dropped) > 0 && !p.Applying {
		p.Warn("This plan deletes imported role assignments of "+describeBinding(p.old), report.Paragraphs(
			"An import takes everyone who has the role there, and these are not listed:", report.SomeBullets(dropped...),
			"If they should keep the role, list them. Or remove the binding from state and use an import block, which leaves out those who are not listed."))
	}
}

// warnOfLeftOut names those who leave principal_ids and yet keep the role. After an import that changed nothing, a plan
// without a refresh cannot be told from the import's own, so taking a principal off the list there deletes nothing.
func (p *bindingPlan) warnOfLeftOut() {
	leftOut := principalsOf(slices.DeleteFunc(slices.Clone(p.before.assignments), p.listed.has))
	if p.Private.Import == protocol.ImportedNow && len(leftOut) > 0 && !p.Applying && !isExclusive(p.Config) && attribute.Known(p.Config, principalsAttribute) {
		p.Warn("Principals that are not listed keep the role after the import of "+describeBinding(p.old), report.Paragraphs(
			report.SomeBullets(leftOut...),
			"They move to other_principal_ids, and nothing is deleted. If the import was in an earlier run and they should lose the role, plan again with refresh on."))
	}
}
