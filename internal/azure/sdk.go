package azure

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/hashicorp/go-azure-sdk/sdk/client/resourcemanager"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
)

// placeholderAPI is never contacted: sdkTransport takes only the path and query, so the SDK never holds the token and
// sign-in stays lazy.
var placeholderAPI = environments.ResourceManagerAPI("https://resource-manager.invalid")

// NewSDKClient builds one of go-azure-sdk's typed clients, which sends its requests through c. Call it through CallSDK,
// and escape the names in its IDs, which it does not.
func NewSDKClient[C any](c *Client, build func(environments.Api) (*C, error), base func(*C) *resourcemanager.Client) *C {
	typed, err := build(placeholderAPI)
	if err != nil {
		panic(err) // It fails only for an API with no address.
	}
	inner := base(typed)
	inner.Transport, inner.DisableRetries, inner.AuthorizeRequest = sdkTransport{c}, true, nil
	return typed
}

// sdkExchange carries the transport's own result around the SDK, which would retry or reword an error.
type sdkExchange struct {
	ctx      context.Context
	response *Response
	err      error
	wrote    bool
}

type sdkExchangeKey struct{}

type sdkTransport struct{ client *Client }

func (t sdkTransport) RoundTrip(outgoing *http.Request) (*http.Response, error) {
	exchange, _ := outgoing.Context().Value(sdkExchangeKey{}).(*sdkExchange)
	request := Request{Method: outgoing.Method, Path: outgoing.URL.EscapedPath(), Query: outgoing.URL.Query(), Fresh: true}
	request.APIVersion = request.Query.Get("api-version")
	request.Query.Del("api-version")
	if outgoing.Body != nil {
		request.Body, _ = io.ReadAll(outgoing.Body) // It is in memory.
	}
	exchange.wrote = request.writes()
	exchange.response, exchange.err = t.client.Do(exchange.ctx, request)

	answer := &Response{Status: http.StatusBadRequest, Header: http.Header{}} // The SDK retries no 400.
	if exchange.err == nil {
		answer = exchange.response
	}
	return &http.Response{
		StatusCode: answer.Status, Header: answer.Header, Request: outgoing,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}, nil
}

// CallSDK runs one call of a typed client, and returns its result and Azure's answer. An error is as Do gives it.
func CallSDK[R any](ctx context.Context, call func(context.Context) (R, error)) (R, *Response, error) {
	exchange := &sdkExchange{ctx: ctx}
	// The SDK wants a deadline. It must not see the real one, or it would drop the answer to a write at an interrupt.
	sdkCtx, cancel := context.WithTimeout(context.WithValue(context.WithoutCancel(ctx), sdkExchangeKey{}, exchange), UntilTimeout)
	defer cancel()
	result, err := call(sdkCtx)
	switch {
	case exchange.err != nil:
		err = exchange.err
	case err != nil && exchange.wrote:
		err = fmt.Errorf("%w: %w", ErrUnreadable, err)
	case err != nil:
		err = fmt.Errorf("reading Azure's answer: %w", err)
	}
	return result, exchange.response, err
}

// SendSDK is CallSDK for a write whose answer is not needed. Any 2xx is a success, though the SDK accepts only some.
func SendSDK[R any](ctx context.Context, call func(context.Context) (R, error)) (*Response, error) {
	_, response, err := CallSDK(ctx, call)
	if response != nil {
		return response, nil
	}
	return nil, err
}
