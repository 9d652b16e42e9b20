package rbac

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	nameTakenCode     = "RoleDefinitionWithSameNameExists"
	stillAssignedCode = "RoleDefinitionHasAssignments"
	scopeInUseCode    = "RoleScopeBeingRemovedContainsAssignments"

	// agreeingReads is how many reads in a row must show a write, since replicas answer in turn.
	agreeingReads = 3
	// maxVantages bounds the assignable scopes from which a missing role is looked for.
	maxVantages = 3
)

var (
	errRoleExists = errors.New("a role has that GUID")
	errConditions = errors.New("its permissions carry a condition that was set outside Terraform, and with several blocks it is not clear which should keep it. Nothing was changed: edit the permissions where the condition was set")
)

// customRole is a role and the scope that its resource gives it, which Azure does not keep.
type customRole struct {
	roles.Definition
	scope resourceid.ID
}

func (c customRole) quoted() string { return strconv.Quote(c.Name) }

// home is where the role is written and read. Azure shows a role only where it is assignable.
func (c customRole) home() resourceid.ID {
	assignable := parseScopes(c.AssignableScopes)
	if len(assignable) == 0 || slices.ContainsFunc(assignable, c.scope.Equal) {
		return c.scope
	}
	return assignable[0]
}

// vantages are the other scopes from which to look, in case the assignable scopes were changed elsewhere.
func (c customRole) vantages() []resourceid.ID {
	scopes := parseScopes(c.AssignableScopes[:min(len(c.AssignableScopes), maxVantages)])
	if !slices.ContainsFunc(scopes, c.scope.Equal) {
		scopes = append(scopes, c.scope)
	}
	return append(slices.DeleteFunc(scopes, c.home().Equal), resourceid.ID{})
}

// laggingScope is the one whose access may be lagging: a write needs rights on every assignable one.
func (s *service) laggingScope(role customRole) resourceid.ID {
	scopes := parseScopes(role.AssignableScopes)
	if at := slices.IndexFunc(scopes, s.tree.Unsettled); at >= 0 {
		return scopes[at]
	}
	return role.home()
}

// readRole returns the role, or errGone.
func (s *service) readRole(ctx context.Context, role customRole, expected func(roles.Definition) bool) (actual roles.Definition, err error) {
	err = s.reach(ctx, role.home(), func(ctx context.Context) (err error) {
		actual, err = reread(ctx, "role "+role.GUID, func(ctx context.Context) (roles.Definition, error) {
			return s.roles.GetDefinition(ctx, role.home(), role.GUID)
		}, expected)
		return err
	})
	if errors.Is(err, errGone) {
		return s.lookAround(ctx, role)
	}
	return actual, err
}

func (s *service) lookAround(ctx context.Context, role customRole) (roles.Definition, error) {
	for _, scope := range role.vantages() {
		if actual, err := s.roles.GetDefinition(ctx, scope, role.GUID); !azure.IsMissingOrForbidden(err) {
			return actual, err
		}
	}
	return roles.Definition{}, errGone
}

// checkGUIDIsFree is needed because a PUT would take over a role that has the GUID.
func (s *service) checkGUIDIsFree(ctx context.Context, want customRole) error {
	if written, ok := s.roles.Written(want.GUID); want.GUID == "" || ok && written.GUID == "" {
		return nil
	}
	err := s.tree.RetryAccessLag(ctx, want.home(), func(ctx context.Context) error {
		_, err := s.roles.GetDefinition(ctx, want.home(), want.GUID)
		return err
	})
	if azure.IsNotFound(err) {
		_, err = s.lookAround(ctx, want)
	}
	switch {
	case err == nil:
		return errRoleExists
	case errors.Is(err, errGone):
		return nil
	}
	return err
}

func (s *service) rewriteRole(ctx context.Context, recorded, want customRole) error {
	existing, err := s.readRole(ctx, recorded, anything)
	if err != nil && !errors.Is(err, errGone) {
		return err
	}
	var ok bool
	if want.Permissions, ok = withConditions(want.Permissions, existing.Permissions); !ok {
		return errConditions
	}
	return s.writeRole(ctx, want)
}

// writeRole allows for a name or scope that another resource of this apply is about to free.
func (s *service) writeRole(ctx context.Context, want customRole) error {
	return s.retryLag(ctx, "Azure to accept role "+want.quoted(), func(err error) time.Duration {
		if azure.HasCode(err, nameTakenCode, scopeInUseCode) {
			return briefLag
		}
		return 0
	}, func(ctx context.Context) error {
		return s.tree.RetryAccessLag(ctx, s.laggingScope(want), func(ctx context.Context) error {
			return s.roles.PutDefinition(ctx, want.home(), want.Definition)
		})
	})
}

// awaitContent goes by content, because Azure's timestamps are not stable.
func (s *service) awaitContent(ctx context.Context, want customRole) error {
	return azure.WaitUpTo(ctx, within(ctx, replicationLag), "role "+want.quoted()+" to read back", func(ctx context.Context) error {
		for range agreeingReads {
			actual, err := s.roles.GetDefinition(ctx, want.home(), want.GUID)
			switch {
			case azure.IsNotFound(err), azure.IsForbidden(err) && s.tree.Unsettled(want.home()):
				return azure.NotYet(err)
			case err != nil:
				return err
			case !sameContent(actual, want.Definition):
				return azure.NotYet(errors.New("Azure still shows an earlier version"))
			}
		}
		return nil
	})
}

// deleteRole allows for Azure's refusal lingering after the last assignment has gone. While one can be seen, it waits
// only for a delete that Terraform is running alongside.
func (s *service) deleteRole(ctx context.Context, role customRole) error {
	err := s.retryLag(ctx, "the assignments of role "+role.quoted()+" to go", func(err error) time.Duration {
		switch {
		case !azure.HasCode(err, stillAssignedCode):
			return 0
		case len(s.holdersOf(ctx, role)) > 0:
			return handoverPatience
		}
		return lingerLimit
	}, func(ctx context.Context) error {
		return s.reach(ctx, role.home(), func(ctx context.Context) error {
			return s.roles.DeleteDefinition(ctx, role.home(), role.GUID)
		})
	})
	if !errors.Is(err, errGone) && !azure.IsNotFound(err) {
		return err
	}
	// Its scope is gone, but the role may live on at another.
	actual, err := s.lookAround(ctx, role)
	switch {
	case errors.Is(err, errGone):
		return nil
	case err != nil:
		return err
	}
	return s.deleteElsewhere(ctx, customRole{actual, role.scope})
}

func (s *service) deleteElsewhere(ctx context.Context, role customRole) (err error) {
	for _, scope := range role.vantages() {
		if err = s.roles.DeleteDefinition(ctx, scope, role.GUID); !azure.IsMissingOrForbidden(err) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("%s no longer exists, and the role cannot be deleted from elsewhere: %w", role.home(), err)
	}
	return nil
}

// nameNote marks a replacement that has no GUID of its own, and so is the same role if it has the same name.
func nameNote(name string) string { return "named " + strings.ToLower(name) }

func (s *service) keepRole(role customRole) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keptRoles = append(s.keptRoles, role)
}

// takeKeptRole returns the role that the delete half of this replacement left in place.
func (s *service) takeKeptRole(want roles.Definition) (customRole, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, kept := range s.keptRoles {
		if want.GUID == kept.GUID || want.GUID == "" && sameName(want.Name, kept.Name) {
			s.keptRoles = slices.Delete(s.keptRoles, i, i+1)
			return kept, true
		}
	}
	return customRole{}, false
}
