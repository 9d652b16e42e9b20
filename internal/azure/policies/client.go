// Package policies makes the calls to Azure Policy: definitions, sets, assignments and exemptions. The bodies of the first
// three stay raw JSON, because go-azure-sdk's typed models drop keys.
package policies

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// readLag is a little over azurerm's wait, since no bound is known.
const readLag = 2 * time.Minute

// Client makes the calls, and holds a store for each kind.
type Client struct {
	azure  *azure.Client
	tree   *hierarchy.Client
	stores map[Kind]*azure.Store[Object]

	builtIns   map[Kind]*builtIns
	referenced azure.Memo[string, Object]
	probes     azure.Memo[string, probe]
	listings   azure.Memo[listingKey, []Object]
	subtrees   azure.Memo[string, []resourceid.ID]
	// generation changes with each write of this run, which outdates the listings.
	generation atomic.Int64
}

// For returns the provider's one policy client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{azure: client, tree: hierarchy.For(client), stores: map[Kind]*azure.Store[Object]{}}
		c.builtIns = map[Kind]*builtIns{Definition: {readSingly: map[string]bool{}}, Set: {readSingly: map[string]bool{}}}
		for kind, notFound := range map[Kind]string{Definition: "PolicyDefinitionNotFound", Set: "PolicySetDefinitionNotFound", Assignment: "PolicyAssignmentNotFound"} {
			c.stores[kind] = azure.NewStore(client, azure.Kind[Object]{
				Noun:     kind.Noun(),
				ID:       Object.ResourceID,
				Get:      func(ctx context.Context, at Object) (Object, error) { return c.Get(ctx, at.ResourceID()) },
				Put:      c.put,
				Delete:   c.delete,
				Listings: c.refreshListings,
				Shows: func(read, written Object) bool {
					return !written.WrittenAt().IsZero() && !read.WrittenAt().Before(written.WrittenAt())
				},
				CanUpdate:    kind.canUpdate,
				NotFoundCode: notFound,
				ReadLag:      readLag,
				WithAccess:   c.tree.WithAccessRetry,
				Lag:          c.lag,
			})
		}
		return c
	})
}

// Store returns the store of one kind.
func (c *Client) Store(kind Kind) *azure.Store[Object] { return c.stores[kind] }

// Get reads one object as it is now.
func (c *Client) Get(ctx context.Context, id resourceid.ID) (Object, error) {
	object, err := c.get(ctx, id.EscapedPath())
	if object.ID == "" {
		object.ID = id.String()
	}
	return object, err
}

func (c *Client) get(ctx context.Context, path string) (Object, error) {
	request, err := c.request(ctx, http.MethodGet, path)
	if err != nil {
		return Object{}, err
	}
	return azure.Call[Object](ctx, c.azure, request)
}

func (c *Client) request(ctx context.Context, method, path string) (azure.Request, error) {
	version, err := c.azure.PolicyAPIVersion(ctx)
	return azure.Request{Method: method, Path: path, APIVersion: version, Fresh: true}, err
}

// An unfiltered list of definitions or sets holds every built-in, and a management group refuses one of assignments.
const (
	atExactScope = "atExactScope()"
	atScope      = "atScope()"
	customOnly   = "policyType eq 'Custom'"
	unfiltered   = ""
)

func (c *Client) refreshListings(at Object) []azure.Listing[Object] {
	id := at.ResourceID()
	kind, scope := KindOf(id), id.Scope()
	return []azure.Listing[Object]{azure.NewListing(kind.Noun()+"s at "+scope.Key(), Object.ResourceID,
		func(ctx context.Context) ([]Object, error) { return c.list(ctx, kind, scope, atExactScope) })}
}

type listingKey struct {
	kind          Kind
	scope, filter string
	generation    int64
}

func (c *Client) listingKey(kind Kind, scope resourceid.ID, filter string) listingKey {
	return listingKey{kind: kind, scope: scope.Key(), filter: filter, generation: c.generation.Load()}
}

// list is fetched once, and again only after this run has written something.
func (c *Client) list(ctx context.Context, kind Kind, scope resourceid.ID, filter string) ([]Object, error) {
	return c.listings.Get(ctx, c.listingKey(kind, scope, filter), func(ctx context.Context) ([]Object, error) {
		return c.fetchList(ctx, kind, scope, filter)
	})
}

func (c *Client) fetchList(ctx context.Context, kind Kind, scope resourceid.ID, filter string) ([]Object, error) {
	return fetchListOf[Object](ctx, c, kind, scope, filter)
}

func fetchListOf[T Object | listedBuiltIn](ctx context.Context, c *Client, kind Kind, scope resourceid.ID, filter string) ([]T, error) {
	request, err := c.request(ctx, http.MethodGet, scope.EscapedPath()+"/providers/"+string(kind))
	if err != nil {
		return nil, err
	}
	if filter != unfiltered {
		request.Query = url.Values{"$filter": {filter}}
	}
	return azure.List[T](ctx, c.azure, request)
}

// AssignmentsInForce lists the assignments at a scope and above it. Callers share the result, and must not change it.
func (c *Client) AssignmentsInForce(ctx context.Context, scope resourceid.ID) ([]Object, error) {
	return c.list(ctx, Assignment, scope, atScope)
}
