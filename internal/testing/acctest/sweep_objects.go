package acctest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// lingerLimit is allowed for Azure to notice that a role's last assignment has gone.
const lingerLimit = 5 * time.Minute

// sweepPolicy deletes each kind before the kinds that it can refer to.
func (s *sweeper) sweepPolicy(ctx context.Context) error {
	for _, kind := range []policies.Kind{policies.Assignment, policies.Set, policies.Definition} {
		for _, scope := range s.scopes {
			objects, err := s.listPolicy(ctx, kind, scope)
			if err != nil {
				return fmt.Errorf("listing each %s at %s: %w", kind.Noun(), scope, err)
			}
			for _, object := range objects {
				id, err := policies.ParseID(object.ID, kind)
				if err == nil && scope.Contains(id) && (s.isSwept(scope) || s.marks(id.Name())) {
					err = s.record(object.ID, policies.For(s.client).Delete(ctx, id))
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *sweeper) listPolicy(ctx context.Context, kind policies.Kind, scope resourceid.ID) ([]policies.Object, error) {
	request := azure.Request{Method: http.MethodGet, Path: scope.EscapedPath() + "/providers/" + string(kind), APIVersion: "2025-01-01"}
	// Only an unfiltered list takes in a subscription's resource groups and resources.
	if kind != policies.Assignment || scope.Kind() != resourceid.KindSubscription {
		request.Query = url.Values{"$filter": {"atExactScope()"}}
	}
	return azure.List[policies.Object](ctx, s.client, request)
}

// sweepRoles deletes the swept roles with their grants, and the grants whose description is marked. Any other grant at a
// swept group goes with the group, whose delete may need it.
func (s *sweeper) sweepRoles(ctx context.Context) error {
	client := roles.For(s.client)
	homes := map[string]resourceid.ID{}
	for _, scope := range s.scopes {
		catalogue, err := client.Catalogue(ctx, scope)
		if err != nil {
			return err
		}
		for _, role := range catalogue {
			if role.IsCustom() && (s.marks(role.Name) || s.onlyInSweptGroups(role)) {
				homes[role.GUID] = scope
			}
		}
	}
	for _, scope := range s.scopes {
		if err := s.sweepRoleAssignments(ctx, scope, homes); err != nil {
			return err
		}
	}
	for guid, home := range homes {
		lingering := func(err error) bool { return azure.HasCode(err, "RoleDefinitionHasAssignments") }
		err := s.client.RetryLag(ctx, lingerLimit, "the assignments of role "+guid+" to go", lingering, func(ctx context.Context) error {
			return client.DeleteDefinition(ctx, home, guid)
		})
		if err := s.record(roles.ScopedDefinitionID(home, guid), err); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweeper) onlyInSweptGroups(role roles.Definition) bool {
	return len(role.AssignableScopes) > 0 && !slices.ContainsFunc(role.AssignableScopes, func(text string) bool {
		scope, err := resourceid.Parse(text)
		return err != nil || !s.isSwept(scope)
	})
}

func (s *sweeper) sweepRoleAssignments(ctx context.Context, scope resourceid.ID, sweptRoles map[string]resourceid.ID) error {
	grants, err := roles.For(s.client).AllAssignments(ctx, scope)
	if err != nil {
		return err
	}
	for _, grant := range grants {
		if _, swept := sweptRoles[grant.Role]; scope.Contains(grant.Scope) && (swept || s.marks(grant.Description)) {
			if err := s.record(grant.ID(), roles.For(s.client).DeleteAssignment(ctx, grant)); err != nil {
				return err
			}
		}
	}
	return nil
}
