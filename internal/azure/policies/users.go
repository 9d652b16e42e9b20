package policies

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	searchLimit        = 10 * time.Second
	concurrentListings = 8
)

// Users are the sets and assignments that refer to a definition or set.
type Users struct {
	IDs []string
	// Incomplete says why there may be more: a scope could not be listed, or time ran out.
	Incomplete error
}

// UsersOf searches the object's scope and every scope under it, since no one list covers a group's descendants.
func (c *Client) UsersOf(ctx context.Context, id resourceid.ID) Users {
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	scopes, err := c.scopesUnder(ctx, id.Scope())

	var mu sync.Mutex
	users := Users{Incomplete: err}
	var searches errgroup.Group
	searches.SetLimit(concurrentListings)
	search := func(kind Kind, scope resourceid.ID, filter string) {
		searches.Go(func() error {
			ids, err := c.usersAt(ctx, id, kind, scope, filter)
			mu.Lock()
			defer mu.Unlock()
			users.IDs = append(users.IDs, ids...)
			return err
		})
	}
	for _, scope := range scopes {
		if KindOf(id) == Definition {
			search(Set, scope, atExactScope)
		}
		if scope.Kind() == resourceid.KindManagementGroup {
			search(Assignment, scope, atExactScope)
		} else {
			search(Assignment, scope, unfiltered) // This takes in resource groups and resources.
		}
	}
	err = searches.Wait()
	return Users{IDs: slices.Compact(slices.Sorted(slices.Values(users.IDs))), Incomplete: cmp.Or(users.Incomplete, err)}
}

func (c *Client) scopesUnder(ctx context.Context, top resourceid.ID) ([]resourceid.ID, error) {
	scopes := []resourceid.ID{top}
	group, isGroup := top.ManagementGroup()
	if !isGroup {
		return scopes, nil
	}
	under, err := c.subtrees.Get(ctx, top.Key(), func(ctx context.Context) ([]resourceid.ID, error) { return c.tree.Descendants(ctx, group) })
	return append(scopes, under...), err
}

func (c *Client) usersAt(ctx context.Context, id resourceid.ID, kind Kind, scope resourceid.ID, filter string) ([]string, error) {
	refers := func(o Object) bool {
		return slices.ContainsFunc(o.definitionIDs(), func(reference string) bool { return resourceid.Key(reference) == id.Key() })
	}
	listed, err := c.list(ctx, kind, scope, filter)
	var ids []string
	for _, object := range listed {
		if refers(object) && c.stillRefers(object.ID, refers) {
			ids = append(ids, object.ID)
		}
	}
	return ids, err
}

// stillRefers doubts a listing only about what this run has just rewritten or deleted.
func (c *Client) stillRefers(user string, refers func(Object) bool) bool {
	written, outcome := c.written(user)
	return outcome != azure.Deleted && (written.ID == "" || refers(written))
}
