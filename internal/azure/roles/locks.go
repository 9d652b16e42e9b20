package roles

import (
	"context"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Lock is a management lock, which also protects the role assignments at and below its scope.
type Lock struct {
	Scope       resourceid.ID
	Name, Level string
}

// LocksOver lists the locks at and above a scope.
func (c *Client) LocksOver(ctx context.Context, scope resourceid.ID) ([]Lock, error) {
	subscription, ok := scope.Subscription()
	if !ok {
		return nil, nil
	}
	items, err := azure.List[struct {
		ID         string `json:"id"`
		Properties struct {
			Level string `json:"level"`
		} `json:"properties"`
	}](ctx, c.azure, listing(subscription.ID(), "/providers/Microsoft.Authorization/locks", "2016-09-01", ""))
	var locks []Lock
	for _, item := range items {
		if id, err := resourceid.Parse(item.ID); err == nil && id.Scope().Contains(scope) {
			locks = append(locks, Lock{Scope: id.Scope(), Name: id.Name(), Level: item.Properties.Level})
		}
	}
	return locks, err
}
