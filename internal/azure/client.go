// Package azure is the provider's one way to reach Resource Manager: sign-in, retries, the rate limit, errors and
// waiting, and the Store through which every object is read and written. Its subpackages hold each service's calls.
//
// go-azure-sdk's typed clients run over this package's transport. The SDK's own gives up on throttling after a fixed
// number of attempts, follows links to any host with the token, and loses an error whose details are a string.
package azure

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Client holds everything that one configured provider shares between its resources.
type Client struct {
	config   Config
	http     *http.Client
	limiter  limiter
	session  session
	services sync.Map
	run      run
}

// NewClient makes no request: it signs in on the first call that needs Azure.
func NewClient(config Config) *Client {
	c := &Client{config: config, http: newHTTPClient(), session: session{config: config, turn: newGate()}, run: run{writes: map[string]write{}}}
	c.session.fetch = c.session.signIn
	return c
}

// Service returns the client's one value of type T, so that a service's caches last as long as the provider does.
// Under contention build may run twice, and one result is dropped.
func Service[T any](c *Client, build func(*Client) *T) *T {
	key := reflect.TypeFor[T]()
	stored, ok := c.services.Load(key)
	if !ok {
		stored, _ = c.services.LoadOrStore(key, build(c))
	}
	service, _ := stored.(*T)
	return service
}

// ConfiguredSubscription is the provider block's subscription, or empty. It needs no sign-in.
func (c *Client) ConfiguredSubscription() resourceid.Subscription {
	return c.config.Subscription
}

// PolicyAPIVersion is the provider block's, else the newest that the cloud is known to have.
func (c *Client) PolicyAPIVersion(ctx context.Context) (string, error) {
	if c.config.PolicyAPIVersion != "" {
		return c.config.PolicyAPIVersion, nil
	}
	token, err := c.session.token(ctx)
	switch {
	case err != nil:
		return "", err
	case token.sovereign:
		return "2023-04-01", nil
	}
	return "2025-01-01", nil
}

// ErrNoSubscription means that neither the provider block nor the Azure CLI names a subscription.
var ErrNoSubscription = errors.New("no default subscription is set: give subscription_id in the provider block, or set ARM_SUBSCRIPTION_ID")

// DefaultSubscription is the provider block's subscription, else the Azure CLI's when that is how it signs in.
func (c *Client) DefaultSubscription(ctx context.Context) (resourceid.Subscription, error) {
	if c.config.Subscription != "" {
		return c.config.Subscription, nil
	}
	if c.config.SubscriptionUnknown {
		return "", errors.New("the provider block's subscription_id is not known until apply")
	}
	token, err := c.session.token(ctx)
	if err != nil {
		return "", err
	}
	if token.cliSubscription == "" {
		return "", ErrNoSubscription
	}
	return resourceid.ParseSubscription(token.cliSubscription)
}

// Caller is the identity that the provider signed in as.
type Caller struct {
	TenantID, ObjectID, ClientID string
}

// Caller signs in if need be, and reads the identity from the token.
func (c *Client) Caller(ctx context.Context) (Caller, error) {
	token, err := c.session.token(ctx)
	if err != nil {
		return Caller{}, err
	}
	return token.caller()
}

// Close drops idle connections.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
}
