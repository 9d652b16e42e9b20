package locks

import (
	"cmp"
	"context"
	"iter"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
)

// Find yields the locks in a search.
func Find(ctx context.Context, client *azure.Client, search hierarchy.Search) iter.Seq[hierarchy.Found[Lock]] {
	return hierarchy.Walk(ctx, hierarchy.For(client), search, idOf, func(ctx context.Context, at hierarchy.Search) ([]Lock, error) {
		if _, inSubscription := at.Scope.Subscription(); !inSubscription {
			return nil, nil // A management group cannot be locked.
		}
		locks, unusable, err := For(client).listWithUnusable(ctx, at.Scope)
		return locks, cmp.Or(err, at.Unusable(unusable))
	})
}
