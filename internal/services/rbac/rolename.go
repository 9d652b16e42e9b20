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
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// findRole looks a name up, allowing for a role that is too new to be listed.
func (s *service) findRole(ctx context.Context, scope resourceid.ID, name string) (roles.Definition, error) {
	return s.awaitRole(ctx, scope, strconv.Quote(name), func(ctx context.Context) (roles.Definition, error) {
		return s.roles.Named(ctx, scope, strings.TrimSpace(name))
	})
}

func (s *service) awaitRole(ctx context.Context, scope resourceid.ID, what string, look func(context.Context) (roles.Definition, error)) (role roles.Definition, err error) {
	missing := func(err error) bool {
		return errors.Is(err, roles.ErrNoSuchName) || azure.HasCode(err, "RoleDefinitionDoesNotExist")
	}
	err = s.azure.RetryLag(ctx, within(ctx, briefLag), "role "+what, missing, func(ctx context.Context) error {
		return s.tree.RetryAccessLag(ctx, scope, func(ctx context.Context) (err error) {
			role, err = look(ctx)
			return err
		})
	})
	return role, err
}

func (s *service) roleNotFound(ctx context.Context, scope resourceid.ID, name string, err error) diag.Diagnostics {
	if !errors.Is(err, roles.ErrNoSuchName) {
		return report.Failure("look up role", strconv.Quote(name), err)
	}
	return report.Failure("find role", strconv.Quote(name), fmt.Errorf("no role of that name is assignable at %s", scope),
		s.nearestRoles(ctx, scope, name), "A custom role is found only at and below its assignable scopes.")
}

// nearestRoles suggests what a name was meant to be, or returns "".
func (s *service) nearestRoles(ctx context.Context, scope resourceid.ID, name string) string {
	if guidIn(name) != "" {
		return "That is a role's GUID or ID, which belongs in role_definition_id."
	}
	catalogue, _ := s.roles.Catalogue(ctx, scope) // Without it there is just no suggestion.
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
func (s *service) roleName(ctx context.Context, a roles.Assignment, recorded string) string {
	name, err := s.roleNames.Get(ctx, [2]string{a.Role, recorded}, func(ctx context.Context) (string, error) {
		asRecorded := func(role roles.Definition) bool { return recorded == "" || sameName(role.Name, recorded) }
		role, err := s.roles.Definition(ctx, a.Scope, a.Role)
		if err == nil && !asRecorded(role) || azure.IsNotFound(err) {
			role, err = reread(ctx, "role "+a.Role, func(ctx context.Context) (roles.Definition, error) {
				return s.roles.GetDefinition(ctx, a.Scope, a.Role)
			}, asRecorded)
		}
		if err != nil {
			tflog.Info(ctx, fmt.Sprintf("cannot read the name of role %s: %s", a.Role, err))
			return recorded, ctx.Err()
		}
		return role.Name, nil
	})
	if err == nil {
		respell(&recorded, name, sameName)
	}
	return recorded
}

// roleCheck is the result of a plan's look-up, and the scope where it was made.
type roleCheck struct {
	role  roles.Definition
	scope resourceid.ID
	err   error
}

// checkRole looks for a role from the scope or, if that cannot be read, as when it does not exist yet, from above it.
func (s *service) checkRole(ctx context.Context, scope resourceid.ID, given string, byName bool) roleCheck {
	check, err := s.roleChecks.Get(ctx, [2]string{scope.Key(), given}, func(ctx context.Context) (roleCheck, error) {
		check := roleCheck{scope: scope}
		if byName {
			check.role, check.err = s.roles.Named(ctx, scope, strings.TrimSpace(given))
		} else {
			check.role, check.err = s.roles.Definition(ctx, scope, guidIn(given))
		}
		if azure.IsMissingOrForbidden(check.err) && byName && scope.Kind() != resourceid.KindTenant {
			above, _ := scope.Parent().Ancestor(resourceid.KindSubscription)
			check = s.checkRole(ctx, above, given, byName)
		}
		return check, ctx.Err()
	})
	if err != nil {
		return roleCheck{err: err}
	}
	return check
}
