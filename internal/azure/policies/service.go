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
	staleWindow = 10 * time.Minute
	// briefTries take about a second. They are counted, not timed, since signing in can take longer than that.
	briefTries = 6
)

// Service reads and writes policy objects, and shares its reads among one provider's resources.
type Service struct {
	client *azure.Client

	// refreshes is one for all kinds, so that a scope with many of each still has only a few read singly.
	refreshes  azure.SharedReads[Object]
	referenced azure.Memo[string, Object]
	probes     azure.Memo[string, probe]
	listings   azure.Memo[listingKey, []Object]
	subtrees   azure.Memo[string, []hierarchy.Node]

	// writes counts this run's writes, each of which outdates the listings.
	writes atomic.Int64
	// lastWrite holds the HTTP method of this run's last write to each ID.
	lastWrite sync.Map
}

// For returns the client's one Service.
func For(client *azure.Client) *Service {
	return azure.Service(client, func(client *azure.Client) *Service { return &Service{client: client} })
}

// Get reads one object as it is now.
func (s *Service) Get(ctx context.Context, id resourceid.ID) (Object, error) {
	return s.get(ctx, id.EscapedPath())
}

func (s *Service) get(ctx context.Context, path string) (Object, error) {
	return azure.Call[Object](ctx, s.client, azure.Request{Method: http.MethodGet, Path: path, APIVersion: apiVersion, Fresh: true})
}

func (s *Service) getWithAccess(ctx context.Context, id resourceid.ID) (object Object, err error) {
	err = s.withAccess(ctx, id.Scope(), func(ctx context.Context) (err error) {
		object, err = s.Get(ctx, id)
		return err
	})
	return object, err
}

// withAccess waits out a 403 that follows a change to the tree, and tells apart one for a group that does not exist.
func (s *Service) withAccess(ctx context.Context, scope resourceid.ID, call func(context.Context) error) error {
	tree := hierarchy.For(s.client)
	err := tree.RetryAccessLag(ctx, scope, call)
	if !azure.InDoubt(err) && tree.DeniedForMissingGroup(ctx, scope, err) {
		group, _ := scope.ManagementGroup()
		return fmt.Errorf("%s: %w", group, hierarchy.ErrGroupMissing)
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
	object, listed := s.refreshes.Listed(ctx, id.Key(), azure.NewListing(kind.Noun()+"s at "+scope.Key(),
		func(o Object) string { return resourceid.Key(o.ID) },
		func(ctx context.Context) ([]Object, error) { return s.list(ctx, kind, scope, atExactScope) }))
	if listed && confirms(object) {
		return object, nil
	}
	// A create that got no answer records no time, and may be the most recent write of all.
	if !writtenAt.IsZero() && time.Since(writtenAt) > staleWindow {
		return s.getWithAccess(ctx, id)
	}
	object, err := s.getSinceBriefly(ctx, id, writtenAt)
	if errors.Is(err, errOlder) {
		return object, nil
	}
	return object, err
}

var errOlder = errors.New("reads still show an earlier version")

// getSince reads an object, and fails in a way that missesWrite recognises unless it is at least as new as a write.
func (s *Service) getSince(ctx context.Context, id resourceid.ID, writtenAt time.Time) (Object, error) {
	object, err := s.getWithAccess(ctx, id)
	if err == nil && object.WrittenAt().Before(writtenAt) {
		err = errOlder
	}
	return object, err
}

func missesWrite(err error) bool { return azure.IsNotFound(err) || errors.Is(err, errOlder) }

func (s *Service) getSinceBriefly(ctx context.Context, id resourceid.ID, writtenAt time.Time) (Object, error) {
	return briefly(ctx, "reads to show the last write to "+id.String(), missesWrite, func(ctx context.Context) (Object, error) {
		return s.getSince(ctx, id, writtenAt)
	})
}

// briefly repeats a read a few times while its failure may come from a stale answer, and then believes it.
func briefly[T any](ctx context.Context, what string, mayBeStale func(error) bool, read func(context.Context) (T, error)) (T, error) {
	var value T
	tries := 0
	err := azure.Wait(ctx, what, func(ctx context.Context) (err error) {
		value, err = read(ctx)
		if tries++; tries < briefTries && mayBeStale(err) {
			return azure.NotYet(err)
		}
		return err
	})
	return value, err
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

func (s *Service) listingKey(kind Kind, scope resourceid.ID, filter string) listingKey {
	key := listingKey{kind: kind, scope: scope.Key(), filter: filter}
	if scope.Kind() != resourceid.KindTenant {
		key.writes = s.writes.Load()
	}
	return key
}

// list is fetched once, and again only after this run has written something. Built-ins never change.
func (s *Service) list(ctx context.Context, kind Kind, scope resourceid.ID, filter string) ([]Object, error) {
	return s.listings.Get(ctx, s.listingKey(kind, scope, filter), func(ctx context.Context) ([]Object, error) {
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
