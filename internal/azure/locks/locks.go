// Package locks holds the calls to Azure's management locks.
package locks

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/resources/2020-05-01/managementlocks"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Lock protects everything at and below the scope of its ID, role and policy assignments included.
type Lock struct {
	ID           resourceid.ID
	Level, Notes string

	owners *[]managementlocks.ManagementLockOwner
}

func idOf(lock Lock) resourceid.ID { return lock.ID }

func (l Lock) sdkID() managementlocks.ScopedLockId {
	return managementlocks.NewScopedLockID(l.ID.Scope().EscapedPath(), url.PathEscape(l.ID.Name()))
}

func lockOf(id resourceid.ID, model managementlocks.ManagementLockObject) Lock {
	return Lock{ID: id, Level: string(model.Properties.Level), Notes: pointer.From(model.Properties.Notes), owners: model.Properties.Owners}
}

// Client makes the calls, and holds the store of locks.
type Client struct {
	Locks *azure.Store[Lock]

	azure *azure.Client
	api   *managementlocks.ManagementLocksClient
}

// For returns the provider's one locks client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{azure: client}
		c.api, _ = managementlocks.NewManagementLocksClientWithBaseURI(azure.SDKBase)
		client.Carry(c.api.Client)
		c.Locks = azure.NewStore(client, azure.Kind[Lock]{
			Noun:           "management lock",
			ID:             idOf,
			Get:            c.get,
			Put:            c.put,
			Delete:         c.delete,
			Shows:          func(read, written Lock) bool { return read.Level == written.Level && read.Notes == written.Notes },
			NotFoundCode:   "LockNotFound",
			ReadLag:        azure.LockLag,
			WithAccess:     hierarchy.For(client).WithAccessRetry,
			AnswerSuffices: func(Lock) bool { return true },
			Listings: func(at Lock) []azure.Listing[Lock] {
				subscription, _ := at.ID.Subscription()
				return []azure.Listing[Lock]{azure.NewListing("the locks in "+string(subscription), idOf,
					func(ctx context.Context) ([]Lock, error) { return c.list(ctx, subscription.ID()) })}
			},
		})
		return c
	})
}

func (c *Client) get(ctx context.Context, at Lock) (Lock, error) {
	answer, err := c.api.GetByScope(azure.ForSDK(ctx), at.sdkID())
	return lockOf(at.ID, pointer.From(answer.Model)), err
}

func (c *Client) put(ctx context.Context, want Lock, current *Lock) (Lock, error) {
	answer, err := c.api.CreateOrUpdateByScope(azure.ForSDK(ctx), want.sdkID(), managementlocks.ManagementLockObject{Properties: managementlocks.ManagementLockProperties{
		Level: managementlocks.LockLevel(want.Level), Notes: &want.Notes, Owners: pointer.From(current).owners,
	}})
	return want, azure.Sent(answer.HttpResponse, err)
}

func (c *Client) delete(ctx context.Context, at Lock) error {
	answer, err := c.api.DeleteByScope(azure.ForSDK(ctx), at.sdkID())
	return azure.Sent(answer.HttpResponse, err)
}

// list takes in the locks below the scope.
func (c *Client) list(ctx context.Context, scope resourceid.ID) ([]Lock, error) {
	locks, _, err := c.listWithUnusable(ctx, scope)
	return locks, err
}

// listWithUnusable also returns the IDs that it leaves out.
func (c *Client) listWithUnusable(ctx context.Context, scope resourceid.ID) (locks []Lock, unusable []string, err error) {
	models, err := azure.List[managementlocks.ManagementLockObject](ctx, c.azure,
		azure.Request{Method: http.MethodGet, Path: scope.EscapedPath() + "/providers/" + azure.LockType, APIVersion: "2020-05-01"})
	if err != nil {
		return nil, nil, fmt.Errorf("listing the locks of %s: %w", scope, err)
	}
	for _, model := range models {
		if id, usable := hierarchy.ParseListed(pointer.From(model.Id)); usable {
			locks = append(locks, lockOf(id, model))
		} else {
			unusable = append(unusable, pointer.From(model.Id))
		}
	}
	return locks, unusable, nil
}

// Over lists the locks at and above an object.
func (c *Client) Over(ctx context.Context, id resourceid.ID) ([]Lock, error) {
	subscription, ok := id.Subscription()
	if !ok {
		return nil, nil
	}
	locks, err := c.list(ctx, subscription.ID())
	return slices.DeleteFunc(locks, func(lock Lock) bool { return !lock.ID.Scope().Contains(id) }), err
}
