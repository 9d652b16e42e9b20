package rbac

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// findRole looks a name up, allowing for a role that is too new to be listed.
func (l *lookups) findRole(ctx context.Context, scope resourceid.ID, name string) (roles.Definition, error) {
	return l.roles.Await(ctx, scope, func(ctx context.Context) (roles.Definition, error) {
		return l.roles.Named(ctx, scope, strings.TrimSpace(name))
	})
}

func (l *lookups) roleNotFound(ctx context.Context, scope resourceid.ID, name string, err error) diag.Diagnostics {
	if !errors.Is(err, roles.ErrNoSuchName) {
		return report.Failure("look up role", strconv.Quote(name), err)
	}
	return report.Failure("find role", strconv.Quote(name), fmt.Errorf("no role of that name is assignable at %s", scope),
		l.nearestRoles(ctx, scope, name), "A custom role is found only at and below its assignable scopes.")
}

// nearestRoles suggests what a name was meant to be, or returns "".
func (l *lookups) nearestRoles(ctx context.Context, scope resourceid.ID, name string) string {
	if guidIn(name) != "" {
		return "That is a role's GUID or ID, which belongs in role_definition_id."
	}
	catalogue, _ := l.roles.Catalogue(ctx, scope) // Without it there is just no suggestion.
	names := make([]string, len(catalogue))
	for i, role := range catalogue {
		names[i] = role.Name
	}
	nearest := suggest.Nearest(strings.TrimSpace(name), names)
	if len(nearest) == 0 {
		return ""
	}
	return "The nearest names are:\n" + report.Bullets(nearest...)
}

// roleName returns the present name of an assignment's role. The caller may hold no right to read roles, so any failure
// leaves the recorded name.
func (l *lookups) roleName(ctx context.Context, a roles.Assignment, recorded string) string {
	name, err := l.roleNames.Get(ctx, [2]string{a.Role, recorded}, func(ctx context.Context) (string, error) {
		asRecorded := func(role roles.Definition) bool { return recorded == "" || sameName(role.Name, recorded) }
		role, err := l.roles.Definition(ctx, a.Scope, a.Role)
		if err == nil && !asRecorded(role) || azure.IsNotFound(err) {
			role, err = azure.RetryStaleRead(ctx, azure.StaleReadLimit, "role "+a.Role,
				func(ctx context.Context) (roles.Definition, error) {
					return l.roles.GetDefinition(ctx, a.Scope, a.Role)
				},
				func(role roles.Definition, err error) bool {
					return azure.IsNotFound(err) || err == nil && !asRecorded(role)
				})
		}
		if err != nil {
			tflog.Info(ctx, fmt.Sprintf("cannot read the name of role %s: %s", a.Role, err))
			return recorded, ctx.Err()
		}
		return role.Name, nil
	})
	if err != nil || sameName(name, recorded) {
		return recorded
	}
	return name
}

// roleCheck is the result of a plan's look-up, and the scope where it was made.
type roleCheck struct {
	role  roles.Definition
	scope resourceid.ID
	err   error
}

// checkRole looks for a role from the scope or, if that cannot be read, as when it does not exist yet, from above it.
func (l *lookups) checkRole(ctx context.Context, scope resourceid.ID, given string, byName bool) roleCheck {
	check, err := l.roleChecks.Get(ctx, [2]string{scope.Key(), given}, func(ctx context.Context) (roleCheck, error) {
		check := roleCheck{scope: scope}
		if byName {
			check.role, check.err = l.roles.Named(ctx, scope, strings.TrimSpace(given))
		} else {
			check.role, check.err = l.roles.Definition(ctx, scope, guidIn(given))
		}
		if azure.IsMissingOrForbidden(check.err) && byName && scope.Kind() != resourceid.KindTenant {
			above, _ := scope.Parent().Ancestor(resourceid.KindSubscription)
			check = l.checkRole(ctx, above, given, byName)
		}
		return check, ctx.Err()
	})
	if err != nil {
		return roleCheck{err: err}
	}
	return check
}
