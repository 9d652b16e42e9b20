package acctest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func (s *sweeper) list(ctx context.Context, scope resourceid.ID, kind, filter string) (objects []object, err error) {
	listing := request(http.MethodGet, scope.String()+Authorization+kind)
	if filter != "" {
		listing.Query = url.Values{"$filter": {filter}}
	}
	if objects, err = azure.List[object](ctx, s.client, listing); err != nil {
		return nil, fmt.Errorf("listing the %s at %s: %w", kind, scope, err)
	}
	return objects, nil
}

// deleteWhere deletes the chosen objects of a kind that lie within the scope. A list also holds inherited ones.
func (s *sweeper) deleteWhere(ctx context.Context, scope resourceid.ID, kind, filter string, chosen func(object) bool) error {
	objects, err := s.list(ctx, scope, kind, filter)
	if err != nil {
		return err
	}
	for _, o := range objects {
		id, err := resourceid.Parse(o.ID)
		if err == nil && scope.Contains(id) && chosen(o) {
			err = s.delete(ctx, o.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sweeper) sweepLocks(ctx context.Context) error {
	return s.deleteWhere(ctx, s.subscription.ID(), "locks", "", func(lock object) bool { return s.marks(lock.Name) })
}

// sweepRemediations first cancels each task, since an active one cannot be deleted.
func (s *sweeper) sweepRemediations(ctx context.Context) error {
	for _, scope := range s.scopes {
		tasks, err := azure.List[object](ctx, s.client, request(http.MethodGet, scope.String()+remediations))
		if err != nil {
			return fmt.Errorf("listing the remediation tasks at %s: %w", scope, err)
		}
		for _, task := range tasks {
			if id, err := resourceid.Parse(task.ID); err != nil || !scope.Contains(id) || !s.isSwept(scope) && !s.marks(task.Name) {
				continue
			}
			_, _ = s.client.Do(ctx, request(http.MethodPost, task.ID+"/cancel")) // One that has ended refuses, and the delete reports any other trouble.
			if err := s.delete(ctx, task.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweepPolicy deletes each kind before the kinds that it can refer to.
func (s *sweeper) sweepPolicy(ctx context.Context) error {
	for _, kind := range []string{"policyExemptions", "policyAssignments", "policySetDefinitions", "policyDefinitions"} {
		for _, scope := range s.scopes {
			filter := "atExactScope()"
			if !strings.HasSuffix(kind, "Definitions") && scope.Kind() == resourceid.KindSubscription {
				filter = "" // Only an unfiltered list takes in a subscription's resource groups and resources.
			}
			if err := s.deleteWhere(ctx, scope, kind, filter, func(o object) bool { return s.isSwept(scope) || s.marks(o.Name) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweepRoles deletes the swept roles with their assignments, and the role assignments whose description is marked. Any
// other at a swept group goes with the group, whose delete may need it.
func (s *sweeper) sweepRoles(ctx context.Context) error {
	roles := map[string]string{} // By GUID, an ID through which the role can be deleted.
	for _, scope := range s.scopes {
		custom, err := s.list(ctx, scope, "roleDefinitions", "type eq 'CustomRole'")
		if err != nil {
			return err
		}
		for _, role := range custom {
			if s.marks(role.Properties.RoleName) || s.onlyInSweptGroups(role.Properties.AssignableScopes) {
				roles[strings.ToLower(role.Name)] = scope.String() + Authorization + "roleDefinitions/" + role.Name
			}
		}
	}
	for _, scope := range s.scopes {
		err := s.deleteWhere(ctx, scope, "roleAssignments", "", func(assignment object) bool {
			return roles[strings.ToLower(path.Base(assignment.Properties.RoleDefinitionID))] != "" || s.marks(assignment.Properties.Description)
		})
		if err != nil {
			return err
		}
	}
	for _, id := range roles {
		if err := s.delete(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweeper) onlyInSweptGroups(scopes []string) bool {
	return len(scopes) > 0 && !slices.ContainsFunc(scopes, func(id string) bool {
		scope, err := resourceid.Parse(id)
		return err != nil || !s.isSwept(scope)
	})
}
