package hierarchy

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	concurrentScopes = 16
	// scopeLimit ends the wait for one scope that stays throttled, since a list block has no timeout.
	scopeLimit = 10 * time.Minute
)

// Search is where to look for objects: at a scope and, if it is Recursive, below it. The zero scope is the root group.
type Search struct {
	Scope     resourceid.ID
	Recursive bool
}

// Covers reports whether the search takes in a scope. It goes by path, so it suits only the searches that Walk passes on.
func (s Search) Covers(scope resourceid.ID) bool {
	return s.Scope.Equal(scope) || s.Recursive && s.Scope.Contains(scope)
}

// Found is what a search found at one scope.
type Found[T any] struct {
	Scope   resourceid.ID
	Objects []T
	// Err wraps azure.ErrHidden if the search can go on without the scope, and also ErrDescendantsHidden if what could
	// not be listed is the scopes under it. With ErrUnusableID, Objects are the scope's others.
	Err error
}

// ErrDescendantsHidden means that a search goes on with only those scopes under a group that the caller can see.
var ErrDescendantsHidden = errors.New("its descendants cannot be listed")

// ErrUnusableID means that a search leaves out objects whose IDs no resource could import.
var ErrUnusableID = errors.New("these IDs cannot be used")

// Unusable returns ErrUnusableID with the IDs, unless all are of inherited objects.
func (s Search) Unusable(ids []string) error {
	own := slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id string) bool { return !strings.HasPrefix(strings.ToLower(id), s.Scope.Key()+"/") })
	if len(own) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %q", ErrUnusableID, slices.Compact(own))
}

// ParseListed reads an ID from one of Azure's lists. A space at its end is part of the name there, so that the trimmed
// ID would be another object's.
func ParseListed(listed string) (id resourceid.ID, usable bool) {
	id, err := resourceid.Parse(listed)
	return id, err == nil && listed == strings.TrimSpace(listed)
}

// Walk lists the objects of each management group and subscription in a search, since no list of Azure's covers a
// group's descendants. list is given a search of one group alone, or of a subscription or part of one. What it returns
// from other scopes, such as inherited objects, is dropped. The order is the same on every run.
func Walk[T any](ctx context.Context, c *Client, search Search, id func(T) resourceid.ID, list func(context.Context, Search) ([]T, error)) iter.Seq[Found[T]] {
	return WalkScopes(ctx, c, search, func(ctx context.Context, at Search) ([]T, error) {
		objects, err := list(ctx, at)
		objects = slices.DeleteFunc(objects, func(object T) bool { return !at.Covers(id(object).Scope()) })
		return sortedByID(objects, id), err
	})
}

// WalkScopes is Walk for objects whose ID does not say where they are, so that list itself must choose and order them.
func WalkScopes[T any](ctx context.Context, c *Client, search Search, list func(context.Context, Search) ([]T, error)) iter.Seq[Found[T]] {
	return func(yield func(Found[T]) bool) {
		top, under, err := c.scopesOf(ctx, search)
		if err != nil && (!yield(Found[T]{Scope: top, Err: err}) || !errors.Is(err, azure.ErrHidden)) {
			return
		}
		scopes := append([]node{{id: top}}, under...)
		parallel.Stream(ctx, concurrentScopes, scopes, func(ctx context.Context, n node) (found Found[T]) {
			ctx, cancel := context.WithTimeout(ctx, scopeLimit)
			defer cancel()
			visit := func(ctx context.Context) (err error) {
				found.Objects, err = list(ctx, Search{Scope: n.id, Recursive: search.Recursive && n.id.Kind() != resourceid.KindManagementGroup})
				return err
			}
			if found.Scope = n.id; n.id.Equal(top) {
				found.Err = hiddenIf(azure.IsForbidden, c.WithAccessRetry(ctx, top, visit))
			} else {
				found.Err = hiddenIf(isOutOfReach, visit(ctx))
			}
			return found
		})(yield)
	}
}

// isOutOfReach allows for the list of descendants being cached: it may name a scope that has since been deleted, or a
// subscription that has gone to another tenant.
func isOutOfReach(err error) bool { return azure.IsMissingOrForbidden(err) || azure.IsOtherTenant(err) }

func hiddenIf(hides func(error) bool, err error) error {
	if hides(err) && !errors.Is(err, azure.ErrHidden) {
		return fmt.Errorf("%w: %w", azure.ErrHidden, err)
	}
	return err
}

// sortedByID also drops an object that two pages both held.
func sortedByID[T any](objects []T, id func(T) resourceid.ID) []T {
	byKey := make(map[string]T, len(objects))
	for _, object := range objects {
		byKey[id(object).Key()] = object
	}
	objects = objects[:0]
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		objects = append(objects, byKey[key])
	}
	return objects
}
