package rbac

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	stillAssignedAdvice = "Terraform deletes a role before it updates the assignments that referred to it. Either move or remove the assignments in one apply and delete the role in the next, " +
		"or first apply create_before_destroy = true on the role, so that it is deleted last."
	// maxAssignmentsShown keeps a widely assigned role's message readable.
	maxAssignmentsShown = 10
)

// wantAssignableScopes makes an omitted list the scope, for a new role or a new scope.
func wantAssignableScopes(plan *protocol.Plan) attribute.Map {
	const name = "assignable_scopes"
	scope, known := attribute.KnownString(plan.Config, "scope")
	switch {
	case len(attribute.Strings(plan.Config, name)) > 0 || !attribute.Known(plan.Config, name):
		return nil
	case !known:
		return attribute.Map{name: cty.UnknownVal(cty.List(cty.String))}
	case !plan.Creating() && scopeIn(scope).Equal(scopeIn(attribute.StringOf(plan.Prior, "scope"))):
		return attribute.Map{name: plan.Prior.GetAttr(name)}
	}
	return attribute.Map{name: cty.ListVal([]cty.Value{cty.StringVal(scope)})}
}

func (d definition) plan(_ context.Context, change *lifecycle.Change[roles.Definition]) {
	if change.Destroying() {
		return
	}
	configured := expandDefinition(change.Config)
	checkAssignableScopes(change, configured)
	if change.Changes("permissions") {
		checkActions(change, configured)
	}
	warnOfPassedName(change, configured.Name)
	checkNameIsFreed(change, configured)
	// The IDs that follow from the scope and GUID are planned, so that dependants do not lag an apply behind.
	switch scope, guid := attribute.StringOf(change.Planned, "scope"), change.After().GUID; {
	case scope == "" || guid == "":
		change.SetUnknown("id", "role_definition_resource_id")
	case change.Changes("scope", "role_definition_id"):
		change.Planned = attribute.With(change.Planned, d.ids(scope, guid))
	}
}

// checkNameIsFreed is for a module that keeps order, whose roles take create_before_destroy from their assignments.
func checkNameIsFreed(change *lifecycle.Change[roles.Definition], role roles.Definition) {
	if change.ModuleKeepsOrder && !change.Creating() && role.GUID != "" && change.Changes("role_definition_id") && !change.Changes("name") {
		change.Fail("role_definition_id", fmt.Sprintf("Role %q cannot get another GUID under the same name", role.Name), report.Paragraphs(
			"The module creates the new role before it deletes the old one, and a role's name is unique in the tenant.",
			"If a library has changed the name in the role's file, put the earlier name in a copy of that file, in a library listed after it. "+
				"Or give the role another roleName."))
	}
}

func checkAssignableScopes(change *lifecycle.Change[roles.Definition], role roles.Definition) {
	for _, scope := range role.AssignableScopes {
		if _, inSubscription := scope.Subscription(); !inSubscription && scope.Kind() != resourceid.KindManagementGroup && change.Changes("assignable_scopes") {
			change.Warn(fmt.Sprintf("Azure may refuse to make role %q assignable at %s", role.Name, scope),
				"It documents management groups, subscriptions, and what is in a subscription.")
		}
	}
	groups := slices.DeleteFunc(role.AssignableScopes, func(scope resourceid.ID) bool { return scope.Kind() != resourceid.KindManagementGroup })
	if len(groups) > 1 {
		change.Fail("assignable_scopes", fmt.Sprintf("Role %q lists more than one management group", role.Name), report.Paragraphs(
			"Azure allows one management group in assignable_scopes, beside any subscriptions and resource groups. It lists:",
			report.Bullets(attribute.Each(groups, resourceid.ID.String)...), "Name a group above them all, or define a role for each."))
	}
}

func checkActions(change *lifecycle.Change[roles.Definition], role roles.Definition) {
	for _, p := range role.Permissions {
		for _, action := range slices.Concat(p.Actions, p.NotActions, p.DataActions, p.NotDataActions) {
			if action == "" {
				change.Warn(fmt.Sprintf("Role %q has an empty action", role.Name), "It is sent as written, and Azure may refuse it.")
			} else if strings.Count(action, "*") > 1 {
				change.Fail("permissions", fmt.Sprintf("Invalid action %q in role %q", action, role.Name),
					"Each must be an action such as Microsoft.Compute/*/read, with at most one *.")
			}
		}
	}
}

// nextName is the new name of a role whose permissions change too. It is empty for the role that takes its old one.
type nextName string

// warnOfPassedName covers a shifted count list, in which each GUID is rewritten as its neighbour's role.
func warnOfPassedName(change *lifecycle.Change[roles.Definition], name string) {
	enter := func(next nextName, passed string) {
		if next, met := lifecycle.Meet(change.Plan, next, roles.NameKey(passed)); met && !change.Applying {
			change.Warn(fmt.Sprintf("Whoever has role %q will get the permissions of %q", passed, next), report.Paragraphs(
				"This plan renames the role and changes its permissions, while another resource takes its name, as after a shifted count list. "+
					"Assignments follow a role's GUID, not its name, including those made outside this configuration.", lifecycle.MovedAdvice))
		}
	}
	old := change.Before().Name
	if name == "" || sameName(old, name) {
		return
	}
	enter("", name)
	if !change.Creating() && !change.Replacing() && change.Changes("permissions") {
		enter(nextName(name), old)
	}
}

func assignmentsOf(ctx context.Context, client *azure.Client, role roles.Definition) []roles.Assignment {
	l := lookupsOf(client)
	return l.roles.AssignmentsOf(ctx, role, func(ctx context.Context, scope resourceid.ID) ([]roles.Assignment, error) {
		return l.assignments.Get(ctx, scope.Key(), func(ctx context.Context) ([]roles.Assignment, error) { return l.roles.AllAssignments(ctx, scope) })
	})
}

func listAssignments(assignments []roles.Assignment) string {
	if len(assignments) == 0 {
		return ""
	}
	var lines []string
	for _, a := range assignments[:min(len(assignments), maxAssignmentsShown)] {
		lines = append(lines, fmt.Sprintf("%s, to %s at %s", a.Name, a.Principal, a.Scope))
	}
	if more := len(assignments) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return "Its assignments:\n" + report.Bullets(lines...)
}
