// Package policies makes the calls to Azure Policy: definitions, sets and assignments.
package policies

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	apiVersion = "2025-01-01"

	// For a while after a write, a read that misses it is more likely stale than true, and is repeated briefly.
	staleWindow  = 10 * time.Minute
	staleRecheck = 2 * time.Second
)

// Service reads and writes policy objects, and shares its reads among one provider's resources.
type Service struct {
	client *azure.Client

	refreshes  map[Kind]*azure.SharedReads[Object]
	referenced azure.Memo[string, Object]
	listings   azure.Memo[listingKey, []Object]
	subtrees   azure.Memo[string, []hierarchy.Node]

	// writes counts this run's writes, each of which outdates the listings.
	writes atomic.Int64
	// lastWrite holds the HTTP method of this run's last write to each ID.
	lastWrite sync.Map
}

// For returns the client's one Service.
func For(client *azure.Client) *Service {
	return azure.Service(client, func(client *azure.Client) *Service {
		return &Service{client: client, refreshes: map[Kind]*azure.SharedReads[Object]{Definition: {}, Set: {}, Assignment: {}}}
	})
}

// Get reads one object as it is now.
func (s *Service) Get(ctx context.Context, id resourceid.ID) (Object, error) {
	return s.get(ctx, id.EscapedPath())
}

func (s *Service) get(ctx context.Context, path string) (Object, error) {
	return azure.Call[Object](ctx, s.client, azure.Request{Method: http.MethodGet, Path: path, APIVersion: apiVersion, Fresh: true})
}

func (s *Service) getWithAccess(ctx context.Context, id resourceid.ID) (object Object, err error) {
	err = s.withAccess(ctx, id, func(ctx context.Context) (err error) {
		object, err = s.Get(ctx, id)
		return err
	})
	return object, err
}

// withAccess waits out a 403 that follows a change to the tree, and tells apart one for a group that does not exist.
func (s *Service) withAccess(ctx context.Context, id resourceid.ID, call func(context.Context) error) error {
	tree := hierarchy.Of(s.client)
	err := tree.RetryAccessLag(ctx, id.Scope(), call)
	if group, inGroup := id.ManagementGroup(); inGroup && azure.IsForbidden(err) && !azure.InDoubt(err) {
		if _, groupErr := tree.Group(ctx, group); errors.Is(groupErr, hierarchy.ErrGroupMissing) {
			return fmt.Errorf("%s: %w", group, groupErr)
		}
	}
	return err
}

// IsGone reports an error which means that the object does not exist.
func IsGone(err error) bool {
	return azure.IsNotFound(err) || errors.Is(err, hierarchy.ErrGroupMissing)
}

// Refresh reads an object that state records as written at a given time. Among many objects of a scope it uses one
// listing, whose entry it returns only if that confirms the state.
func (s *Service) Refresh(ctx context.Context, id resourceid.ID, writtenAt time.Time, confirms func(Object) bool) (Object, error) {
	kind, scope := KindOf(id), id.Scope()
	object, listed := s.refreshes[kind].Listed(ctx, id.Key(), azure.Listing[Object]{
		Name: kind.Noun() + "s at " + scope.Key(),
		Fetch: func(ctx context.Context) (map[string]Object, error) {
			objects, err := s.list(ctx, kind, scope, atExactScope)
			byID := make(map[string]Object, len(objects))
			for _, object := range objects {
				byID[resourceid.Key(object.ID)] = object
			}
			return byID, err
		},
	})
	if listed && confirms(object) {
		return object, nil
	}
	if time.Since(writtenAt) > staleWindow {
		return s.getWithAccess(ctx, id)
	}
	object, err := s.awaitWrite(ctx, id, writtenAt, staleRecheck)
	if errors.Is(err, errOlder) {
		return object, nil
	}
	return object, err
}

var errOlder = errors.New("reads still show an earlier version")

// awaitWrite reads an object until it is at least as new as a write.
func (s *Service) awaitWrite(ctx context.Context, id resourceid.ID, writtenAt time.Time, limit time.Duration) (Object, error) {
	var object Object
	err := azure.WaitUpTo(ctx, limit, "reads to show the last write to "+id.String(), func(ctx context.Context) (err error) {
		switch object, err = s.getWithAccess(ctx, id); {
		case azure.IsNotFound(err):
			return azure.NotYet(err)
		case err == nil && object.WrittenAt().Before(writtenAt):
			return azure.NotYet(errOlder)
		}
		return err
	})
	return object, err
}

// An unfiltered list of definitions or sets holds every built-in, and a management group refuses one of assignments.
const (
	atExactScope = "atExactScope()"
	atScope      = "atScope()"
	customOnly   = "policyType eq 'Custom'"
	unfiltered   = ""
)

type listingKey struct {
	kind          Kind
	scope, filter string
	writes        int64
}

// list is fetched once, and again only after this run has written something. Built-ins never change.
func (s *Service) list(ctx context.Context, kind Kind, scope resourceid.ID, filter string) ([]Object, error) {
	key := listingKey{kind: kind, scope: scope.Key(), filter: filter}
	if scope.Kind() != resourceid.KindTenant {
		key.writes = s.writes.Load()
	}
	return s.listings.Get(ctx, key, func(ctx context.Context) ([]Object, error) {
		request := azure.Request{Method: http.MethodGet, Path: scope.EscapedPath() + "/providers/" + string(kind), APIVersion: apiVersion}
		if filter != unfiltered {
			request.Query = url.Values{"$filter": {filter}}
		}
		return azure.List[Object](ctx, s.client, request)
	})
}

// AssignmentsInForce lists the assignments at a scope and above it. Callers share the result, and must not change it.
func (s *Service) AssignmentsInForce(ctx context.Context, scope resourceid.ID) ([]Object, error) {
	return s.list(ctx, Assignment, scope, atScope)
}
