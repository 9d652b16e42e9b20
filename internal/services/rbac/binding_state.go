package rbac

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

// varies stands in state for a description or condition that a binding's assignments do not share, so that any
// configured value is a change. Fed back by ignore_changes, it leaves each assignment its own.
const varies = "(differs between principals)"

// binding is what a role binding has in state.
type binding struct {
	common roles.Assignment
	// assignments are those of its principals. leftovers are the rest of those that it answers for.
	assignments, leftovers []roles.Assignment
	// others are the principals that have the role there by an assignment that is not the binding's.
	others []string
}

func bindingIn(state cty.Value) (b binding) {
	if state.IsNull() {
		return b
	}
	b = binding{common: expandBinding(state), leftovers: leftoversIn(state), others: attribute.Strings(state, othersAttribute)}
	if ids := state.GetAttr(assignmentsAttribute); !ids.IsNull() {
		byPrincipal := ids.AsValueMap()
		for _, principal := range slices.Sorted(maps.Keys(byPrincipal)) {
			at, _ := parseAssignmentID(byPrincipal[principal].AsString()) // The provider wrote it.
			a := assignmentTo(b.common, principal)
			a.Name, a.PrincipalType = at.Name, ""
			b.assignments = append(b.assignments, a)
		}
	}
	return b
}

func assignmentTo(common roles.Assignment, principal string) roles.Assignment {
	common.Principal = principal
	return common
}

// sameRoleAndScope reports whether an assignment is one that a binding could have, whatever its principal.
func sameRoleAndScope(common, a roles.Assignment) bool {
	return a.Role == common.Role && a.Scope.Equal(common.Scope)
}

// principalSet holds object IDs in lower case.
type principalSet map[string]bool

func newPrincipalSet(principals []string) principalSet {
	set := make(principalSet, len(principals))
	for _, principal := range principals {
		set[guidIn(principal)] = true
	}
	return set
}

func (s principalSet) has(a roles.Assignment) bool { return s[a.Principal] }

func (s principalSet) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// listedIn gives the principals of a plan or configuration that are known so far.
func listedIn(values cty.Value) principalSet {
	return newPrincipalSet(attribute.Strings(values, principalsAttribute))
}

func principalsOf(assignments []roles.Assignment) []string {
	return attribute.Each(assignments, func(a roles.Assignment) string { return a.Principal })
}

func isExclusive(values cty.Value) bool {
	return !values.IsNull() && values.GetAttr(exclusiveAttribute).RawEquals(cty.True)
}

// respelling returns a function that writes a principal as the values do, if they list it.
func respelling(values cty.Value) func(string) cty.Value {
	spellings := map[string]string{}
	for _, spelling := range attribute.Strings(values, principalsAttribute) {
		spellings[guidIn(spelling)] = spelling
	}
	return func(principal string) cty.Value {
		return cty.StringVal(cmp.Or(spellings[guidIn(principal)], principal))
	}
}

// withTermsOf gives an assignment the description and condition of another, but keeps its own where that one's vary.
func withTermsOf(a, terms roles.Assignment) roles.Assignment {
	if terms.Description != varies {
		a.Description = terms.Description
	}
	if terms.Condition != varies {
		a.Condition, a.ConditionVersion = terms.Condition, terms.ConditionVersion
	}
	return a
}

// sharedTerms gives the binding the description and condition that its assignments have.
func (b binding) sharedTerms() roles.Assignment {
	if len(b.assignments) == 0 {
		return b.common
	}
	common, first := b.common, b.assignments[0]
	common.Description, common.Condition, common.ConditionVersion = first.Description, first.Condition, first.ConditionVersion
	for _, a := range b.assignments {
		if a.Description != first.Description {
			common.Description = varies
		}
		if !a.SameCondition(first) {
			common.Condition, common.ConditionVersion = varies, cmp.Or(common.ConditionVersion, a.ConditionVersion)
		}
	}
	return common
}

// record makes state hold exactly the binding's assignments. held is the operation's Prior or Planned.
func (b binding) record(ctx context.Context, op *assignmentOperation, held cty.Value) {
	recordAssignments(ctx, op, held, b.sharedTerms(), b.leftovers...)
	ids := attribute.Map{}
	for _, a := range b.assignments {
		ids[a.Principal] = cty.StringVal(a.ID().String())
	}
	values := attribute.Map{
		assignmentsAttribute: idsValue(ids),
		othersAttribute:      attribute.SetValue(b.others, cty.StringVal),
		exclusiveAttribute:   cty.BoolVal(isExclusive(held)),
	}
	if principals := principalsOf(b.assignments); !maps.Equal(listedIn(held), newPrincipalSet(principals)) {
		values[principalsAttribute] = attribute.SetValue(principals, respelling(held))
	}
	op.RecordValues(values)
}

func idsValue(ids attribute.Map) cty.Value {
	if len(ids) == 0 {
		return cty.MapValEmpty(cty.String)
	}
	return cty.MapVal(ids)
}
