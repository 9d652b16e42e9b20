package rbac

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

const (
	stillAssignedAdvice = "Terraform deletes a role before it updates the assignments that referred to it. Either move or remove the assignments in one apply and delete the role in the next, " +
		"or first apply create_before_destroy = true on the role, so that it is deleted last."
	// maxHoldersShown keeps a widely assigned role's message readable.
	maxHoldersShown = 10
)

func (r definitionResource) plan(ctx context.Context, plan *protocol.Plan) {
	s := serviceOf(plan.Client)
	config, prior := definitionOf(plan.Config), customRole{definitionOf(plan.Prior), scopeIn(attribute.TextOf(plan.Prior, "scope"))}
	if plan.Destroying() {
		s.warnIfAssigned(ctx, plan, prior)
		return
	}
	s.plannedRoles.Store(strings.ToLower(config.Name), !sameName(config.Name, prior.Name))

	planText(plan, "name", func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) })
	planText(plan, "description", sameText)
	scopeKept := planText(plan, "scope", sameScope)
	planAssignableScopes(plan, config, prior, scopeKept)
	if !planSet(plan, "permissions", samePermissions(config.Permissions, prior.Permissions)) {
		checkActions(plan, config)
	}

	switch {
	case isSet(plan.Config, "role_definition_id"):
		if !planText(plan, "role_definition_id", sameGUID) && !plan.Creating() {
			plan.Replace("role_definition_id")
			s.warnIfAssigned(ctx, plan, prior)
		}
	case !plan.Creating():
		plan.Keep("role_definition_id")
	}
	r.planIDs(plan, scopeKept)

	switch {
	case !plan.Creating():
	case config.GUID != "":
		plan.MarkReplacement(config.GUID)
	case attribute.Known(plan.Config, "role_definition_id", "name"):
		plan.MarkReplacement(nameNote(config.Name))
	}
}

// planSet plans a list that compares as a set, and reports whether it is unchanged. One that is partly unknown may
// yet turn out equal and keep its old order, so none of it can be promised.
func planSet(plan *protocol.Plan, name string, equal bool) (unchanged bool) {
	switch {
	case plan.Creating():
	case !attribute.Known(plan.Config, name):
		plan.SetUnknown(name)
		return false
	case equal:
		plan.Keep(name)
		return true
	}
	plan.Set(name, plan.Config.GetAttr(name))
	return false
}

func planAssignableScopes(plan *protocol.Plan, config roles.Definition, prior customRole, scopeKept bool) {
	const name = "assignable_scopes"
	switch {
	case len(config.AssignableScopes) > 0 || !attribute.Known(plan.Config, name):
		planSet(plan, name, sameScopes(config.AssignableScopes, prior.AssignableScopes))
	case scopeKept:
		plan.Keep(name)
	case attribute.Known(plan.Config, "scope"):
		plan.Set(name, cty.ListVal([]cty.Value{plan.Config.GetAttr("scope")}))
	default:
		plan.SetUnknown(name)
	}

	groups := slices.DeleteFunc(slices.Clone(config.AssignableScopes), func(scope string) bool {
		return scopeIn(scope).Kind() != resourceid.KindManagementGroup
	})
	if len(groups) > 1 {
		plan.Fail(name, fmt.Sprintf("Role %q lists more than one management group", config.Name), report.Paragraphs(
			"Azure allows one management group in assignable_scopes, beside any subscriptions and resource groups. It lists:",
			report.Bullets(groups...), "Name a group above them all, or define a role for each."))
	}
}

func checkActions(plan *protocol.Plan, config roles.Definition) {
	for _, permission := range config.Permissions {
		for i, actions := range actionLists(&permission) {
			for _, action := range *actions {
				if action == "" || strings.Count(action, "*") > 1 {
					plan.Fail("permissions", fmt.Sprintf("Invalid action %q in role %q", action, config.Name),
						fmt.Sprintf("Each of %s must be an action such as Microsoft.Compute/*/read, with at most one *.", actionAttributes[i]))
				}
			}
		}
	}
}

// planIDs plans the IDs that follow from the scope and GUID, so that dependants do not lag an apply behind.
func (r definitionResource) planIDs(plan *protocol.Plan, scopeKept bool) {
	scope, guid := attribute.TextOf(plan.Planned, "scope"), guidIn(attribute.TextOf(plan.Planned, "role_definition_id"))
	switch {
	case scope == "" || guid == "":
		plan.SetUnknown("id", "role_definition_resource_id")
	case scopeKept && !plan.Changes("role_definition_id"):
		plan.Keep("id", "role_definition_resource_id")
	default:
		plan.Set("id", cty.StringVal(r.id(scope, guid)))
		plan.Set("role_definition_resource_id", cty.StringVal(roles.DefinitionID(scopeIn(scope), guid)))
	}
}

func (s *service) warnIfAssigned(ctx context.Context, plan *protocol.Plan, role customRole) {
	plan.Check(ctx, func(ctx context.Context) {
		holders := s.holdersAmong(role, func(scope resourceid.ID) ([]roles.Assignment, error) {
			return s.plannedListings.Get(ctx, scope.Key(), func(ctx context.Context) ([]roles.Assignment, error) {
				return s.roles.AllAssignments(ctx, scope)
			})
		})
		holders = slices.DeleteFunc(holders, func(a roles.Assignment) bool {
			_, doomed := s.doomed.Load(a.Name)
			return doomed
		})
		if len(holders) > 0 {
			plan.Warn("Role "+role.quoted()+" is still assigned", report.Paragraphs(
				"Azure refuses to delete a role that is assigned. That is no obstacle if this plan also destroys the assignments.", listHolders(holders), stillAssignedAdvice))
		}
	})
}

// holdersOf returns the role's assignments that the caller can see, and that this run has not deleted.
func (s *service) holdersOf(ctx context.Context, role customRole) []roles.Assignment {
	return s.holdersAmong(role, func(scope resourceid.ID) ([]roles.Assignment, error) { return s.roles.AllAssignments(ctx, scope) })
}

func (s *service) holdersAmong(role customRole, list func(resourceid.ID) ([]roles.Assignment, error)) []roles.Assignment {
	var holders []roles.Assignment
	seen := map[string]bool{}
	for _, scope := range parseScopes(role.AssignableScopes) {
		assignments, _ := list(scope) // The caller may lack the right to look.
		for _, a := range assignments {
			if a.Role == role.GUID && !seen[a.Name] && !s.handovers.wasRevoked(a) {
				seen[a.Name], holders = true, append(holders, a)
			}
		}
	}
	return holders
}

func listHolders(holders []roles.Assignment) string {
	if len(holders) == 0 {
		return ""
	}
	var lines []string
	for _, a := range holders[:min(len(holders), maxHoldersShown)] {
		lines = append(lines, fmt.Sprintf("%s, to %s at %s", a.Name, a.Principal, a.Scope))
	}
	if more := len(holders) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return "Its assignments:\n" + report.Bullets(lines...)
}
