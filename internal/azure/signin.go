package azure

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/claims"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"golang.org/x/oauth2"
)

// session signs in on demand, one caller at a time, and keeps the token until it is due or rejected.
type session struct {
	config Config
	// fetch is signIn, except in tests.
	fetch func(context.Context) (*token, error)

	turn    gate
	cloud   *environments.Environment
	current *token
	refusal error
	// cannotRenew is set once signing in again has failed, or has given the same token.
	cannotRenew atomic.Bool
}

type token struct {
	access          *oauth2.Token
	auxiliary       []*oauth2.Token
	resourceManager *url.URL
	cliSubscription string
	sovereign       bool
	issued, renewAt time.Time
}

func (s *session) token(ctx context.Context) (*token, error) {
	return s.tokenSince(ctx, time.Time{})
}

// renew tries for a token that is newer than the given time. A fixed ID token expires long before the access token
// that it bought, and the Azure CLI and managed identities hand back the one they have, so it may get none.
func (s *session) renew(ctx context.Context, since time.Time) {
	if !s.cannotRenew.Load() {
		_, _ = s.tokenSince(ctx, since) // The next request reports a failure, if the token it has is no good.
	}
}

// tokenSince returns a token that was asked for after the given time.
func (s *session) tokenSince(ctx context.Context, since time.Time) (*token, error) {
	if err := s.turn.enter(ctx); err != nil {
		return nil, fmt.Errorf("signing in: %w", err)
	}
	if s.refusal != nil || s.current != nil && s.current.issued.After(since) && time.Now().Before(s.current.renewAt) {
		defer s.turn.leave()
		return s.current, s.refusal
	}

	// The SDK runs the Azure CLI without a context, so an interrupt can only stop waiting for it.
	var fresh *token
	done := make(chan error, 1)
	go func() {
		defer s.turn.leave()
		var err error
		if fresh, err = s.fetch(ctx); err != nil {
			err = fmt.Errorf("signing in: %w", err)
		}
		if ctx.Err() == nil {
			fresh, err = s.accept(ctx, fresh, err, since)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return fresh, err
	case <-ctx.Done():
		return nil, fmt.Errorf("signing in: %w", ctx.Err())
	}
}

// accept keeps the result of a sign-in, and returns the token to use.
func (s *session) accept(ctx context.Context, fresh *token, err error, since time.Time) (*token, error) {
	held := s.current
	if held != nil && (err != nil || fresh.access.AccessToken == held.access.AccessToken) && !s.cannotRenew.Swap(true) {
		tflog.Info(ctx, fmt.Sprintf("signing in again gave no new token, so Azure's cache of the hierarchy may last %s: %v", HierarchyCacheTime, err))
	}
	switch {
	case err == nil:
		s.current = fresh
	case held == nil:
		s.refusal = err // Wrong credentials are tried once, not once for every resource.
	case since.IsZero() && time.Now().Before(held.access.Expiry):
		lasting := *held // It is due but still good, so it serves until it expires.
		lasting.renewAt = held.access.Expiry
		s.current = &lasting
		return s.current, nil
	}
	return fresh, err
}

func (s *session) signIn(ctx context.Context) (*token, error) {
	if len(s.config.Unknown) > 0 {
		return nil, fmt.Errorf("the provider block's %s is not known until apply", strings.Join(s.config.Unknown, ", "))
	}
	if s.cloud == nil {
		cloud, err := s.config.cloud(ctx)
		if err != nil {
			return nil, err
		}
		s.cloud = cloud
	}
	resourceManager, err := trustedResourceManager(s.cloud)
	if err != nil {
		return nil, err
	}
	credentials, err := s.config.credentials(s.cloud)
	if err != nil {
		return nil, err
	}
	fresh, err := requestToken(ctx, credentials)
	if err != nil {
		return nil, withoutSecrets(withMissingOIDC(err, credentials), credentials)
	}
	fresh.resourceManager, fresh.sovereign = resourceManager, isSovereign(s.cloud)
	return fresh, nil
}

// trustedResourceManager refuses a cloud whose metadata would send credentials or tokens in the clear.
func trustedResourceManager(cloud *environments.Environment) (*url.URL, error) {
	endpoint, ok := cloud.ResourceManager.Endpoint()
	if !ok || cloud.Authorization == nil {
		return nil, fmt.Errorf("cloud %q lacks a Resource Manager or sign-in address", cloud.Name)
	}
	for _, text := range []string{cloud.Authorization.LoginEndpoint, *endpoint} {
		if address, err := url.Parse(text); err != nil || !protectsToken(address) {
			return nil, fmt.Errorf("cloud %q names %q, which is not an https address", cloud.Name, text)
		}
	}
	return url.Parse(strings.TrimRight(*endpoint, "/"))
}

func requestToken(ctx context.Context, credentials auth.Credentials) (*token, error) {
	fresh := &token{issued: time.Now()}
	if err := checkComplete(credentials); err != nil {
		return nil, err
	}
	authorizer, err := auth.NewAuthorizerFromCredentials(ctx, credentials, credentials.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("%w. Run az login, or give a client secret, a certificate, use_oidc or use_msi", err)
	}
	if fresh.access, err = authorizer.Token(ctx, &http.Request{}); err != nil {
		return nil, err
	}
	if len(credentials.AuxiliaryTenantIDs) > 0 {
		if fresh.auxiliary, err = authorizer.AuxiliaryTokens(ctx, &http.Request{}); err != nil {
			return nil, err
		}
	}
	if cached, ok := authorizer.(*auth.CachedAuthorizer); ok {
		if cli, ok := cached.Source.(*auth.AzureCliAuthorizer); ok {
			fresh.cliSubscription = cli.DefaultSubscriptionID
		}
	}
	lifetime := time.Hour
	if !fresh.access.Expiry.IsZero() {
		lifetime = fresh.access.Expiry.Sub(fresh.issued)
	}
	fresh.renewAt = fresh.issued.Add(lifetime * 9 / 10)
	return fresh, nil
}

// checkComplete stops the SDK from passing over half-given credentials and writing as whoever the Azure CLI holds.
func checkComplete(c auth.Credentials) error {
	if c.EnableAuthenticatingUsingManagedIdentity {
		return nil
	}
	if hasKey(c) && (c.TenantID == "" || c.ClientID == "") {
		return errors.New("a client secret or certificate needs both tenant_id and client_id (ARM_TENANT_ID, ARM_CLIENT_ID)")
	}
	return nil
}

// withMissingOIDC explains a failure that follows from the SDK passing over OpenID Connect. That alone is no error: one
// block with use_oidc often serves both a pipeline and people who sign in with the Azure CLI.
func withMissingOIDC(err error, c auth.Credentials) error {
	if !c.EnableAuthenticationUsingOIDC || hasKey(c) {
		return err
	}
	var missing []string
	if c.OIDCAssertionToken == "" && (c.OIDCTokenRequestURL == "" || c.OIDCTokenRequestToken == "") {
		missing = append(missing, "an ID token: give oidc_token, oidc_token_file_path, or both oidc_request_url and oidc_request_token. "+
			"GitHub Actions gives the last two to a job with `permissions: id-token: write`, and Azure Pipelines needs SYSTEM_ACCESSTOKEN in the step's env")
	}
	if c.TenantID == "" {
		missing = append(missing, "tenant_id (ARM_TENANT_ID)")
	}
	if c.ClientID == "" {
		missing = append(missing, "client_id (ARM_CLIENT_ID)")
	}
	if len(missing) == 0 {
		return err
	}
	return fmt.Errorf("use_oidc is set, but it lacks:\n  - %s\nNo other way to sign in worked: %w", strings.Join(missing, "\n  - "), err)
}

func hasKey(c auth.Credentials) bool {
	return c.ClientSecret != "" || c.ClientCertificatePath != "" || len(c.ClientCertificateData) > 0
}

// withoutSecrets covers for a sign-in service that quotes the request in its refusal.
func withoutSecrets(err error, c auth.Credentials) error {
	text := err.Error()
	for _, secret := range []string{c.ClientSecret, c.ClientCertificatePassword, c.OIDCAssertionToken, c.OIDCTokenRequestToken} {
		if secret != "" {
			text = strings.NewReplacer(secret, "(hidden)", url.QueryEscape(secret), "(hidden)").Replace(text)
		}
	}
	return errors.New(text)
}

func (t *token) authorize(header http.Header) {
	header.Set("Authorization", "Bearer "+t.access.AccessToken)
	var auxiliary []string
	for _, other := range t.auxiliary {
		auxiliary = append(auxiliary, "Bearer "+other.AccessToken)
	}
	if len(auxiliary) > 0 {
		header.Set("X-Ms-Authorization-Auxiliary", strings.Join(auxiliary, ", "))
	}
}

func (t *token) caller() (Caller, error) {
	parsed, err := claims.ParseClaims(t.access)
	if err != nil {
		return Caller{}, fmt.Errorf("reading the identity from the access token: %w", err)
	}
	return Caller{TenantID: parsed.TenantId, ObjectID: parsed.ObjectId, ClientID: parsed.AppId}, nil
}
