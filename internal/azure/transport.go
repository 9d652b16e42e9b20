package azure

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	// maxReplyBytes is four times the largest answer that Azure is known to give.
	maxReplyBytes = 64 << 20
	// maxFaults bounds the retries of server errors and broken connections, which then span about a minute.
	maxFaults = 12
	// maxRenewals bounds the new tokens tried after a 401. An expired one says nothing of the identity, so it gets maxFaults.
	maxRenewals = 3
	// attemptLimit turns a connection that has gone silent into a retry.
	attemptLimit = 3 * time.Minute
	// writeGrace lets a write that is under way at an interrupt get its answer, so that state can record it.
	writeGrace = time.Second
)

var errReplyTooLarge = fmt.Errorf("the response is larger than the limit of %d MiB", maxReplyBytes>>20)

func newHTTPClient() *http.Client {
	transport := cleanhttp.DefaultPooledTransport()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &http.Client{
		Transport: transport,
		Timeout:   attemptLimit,
		// Resource Manager does not redirect, and following one could hand the token to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Do sends a request until it has a final answer. Throttling is waited out for as long as the context lasts; server
// errors, broken connections and rejected tokens are retried a bounded number of times. Any answer but a 2xx is an *Error.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	var (
		response         *Response
		inDoubt          bool
		faults, renewals int
		rejectedAt       time.Time
	)
	err := Wait(ctx, "Azure to answer "+request.Method+" "+request.Path, func(ctx context.Context) error {
		token, err := c.session.tokenSince(ctx, rejectedAt)
		if err != nil {
			return err
		}
		response, err = c.attempt(ctx, request, token)
		var broken *connectionError
		switch status := Status(err); {
		case status == http.StatusTooManyRequests:
			return NotYet(err) // The limiter holds every request back for as long as Azure asked.
		case status == http.StatusUnauthorized && (renewals < maxRenewals || renewals < maxFaults && HasCode(err, "ExpiredAuthenticationToken")):
			renewals++
			rejectedAt = token.issued
			return NotYet(err)
		case errors.As(err, &broken) || isTransient(status):
			inDoubt = request.writes()
			if faults++; faults < maxFaults && !request.Once {
				return NotYetFor(retryAfterOf(err), err)
			}
		}
		return err
	})
	switch {
	case err == nil:
		return response, nil
	case inDoubt:
		return nil, &inDoubtError{err}
	}
	return nil, err
}

func isTransient(status int) bool {
	return status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented
}

func (c *Client) attempt(ctx context.Context, request Request, token *token) (*Response, error) {
	outgoing, err := c.prepare(ctx, request, token)
	if err != nil {
		return nil, err
	}
	done, err := c.limiter.admit(ctx, outgoing)
	if err != nil {
		return nil, err
	}
	if request.writes() {
		graceful, cancel := outlast(ctx, writeGrace)
		defer cancel()
		outgoing = outgoing.WithContext(graceful)
	}
	response, err := c.exchange(outgoing)
	done(response)
	if err != nil {
		return nil, err
	}
	tflog.Debug(ctx, fmt.Sprintf("%s %s: %d", request.Method, outgoing.URL.Path, response.Status))
	if response.Status/100 != 2 {
		return nil, newError(response)
	}
	if request.Method == http.MethodDelete && len(response.Body) > 0 && !json.Valid(response.Body) {
		return nil, fmt.Errorf("the response to a delete is not JSON, so it probably comes from a proxy or gateway: %w", newError(response))
	}
	return response, nil
}

func (c *Client) prepare(ctx context.Context, request Request, token *token) (*http.Request, error) {
	address, err := request.address(token.resourceManager)
	if err != nil {
		return nil, err
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, address, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	token.authorize(outgoing.Header)
	outgoing.Header.Set("Accept", "application/json")
	outgoing.Header.Set("Content-Type", "application/json; charset=utf-8")
	outgoing.Header.Set("User-Agent", c.config.UserAgent)
	if c.config.CorrelationID != "" {
		outgoing.Header.Set("X-Ms-Correlation-Request-Id", c.config.CorrelationID)
	}
	if request.Fresh {
		outgoing.Header.Set("Cache-Control", "no-cache")
	}
	return outgoing, nil
}

func (c *Client) exchange(outgoing *http.Request) (*Response, error) {
	incoming, err := c.http.Do(outgoing)
	if err != nil {
		if untrusted := new(tls.CertificateVerificationError); errors.As(err, &untrusted) {
			return nil, err
		}
		return nil, &connectionError{err}
	}
	defer func() { _ = incoming.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(incoming.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, &connectionError{err}
	case len(body) > maxReplyBytes:
		return nil, errReplyTooLarge
	}
	return &Response{Status: incoming.StatusCode, Header: incoming.Header, Body: body}, nil
}

// outlast returns a context that ends a grace period after its parent does.
func outlast(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
