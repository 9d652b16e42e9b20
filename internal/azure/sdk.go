package azure

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/hashicorp/go-azure-sdk/sdk/client/resourcemanager"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
)

// SDKBase is the address to build go-azure-sdk's typed clients with, which cannot fail. It is never contacted: once
// Carry has a client, only its paths and queries are used, so the SDK never holds the token and sign-in stays lazy.
var SDKBase = environments.ResourceManagerAPI("https://resource-manager.invalid")

// Carry has typed clients send their requests through Do, and return its errors. Give each call a ForSDK context, and
// escape the names in its IDs, which the SDK does not.
func (c *Client) Carry(typed ...*resourcemanager.Client) {
	for _, api := range typed {
		api.Transport, api.DisableRetries, api.AuthorizeRequest = sdkTransport{c}, true, nil
		api.AppendResponseMiddleware(func(_ *http.Request, answer *http.Response) (*http.Response, error) {
			if failed, ok := answer.Body.(failedBody); ok {
				return nil, failed.err
			}
			return answer, nil
		})
	}
}

// failedBody carries an error past the SDK's retries, inside a 400, which it leaves alone.
type failedBody struct {
	io.ReadCloser
	err error
}

type sdkTransport struct{ client *Client }

func (t sdkTransport) RoundTrip(outgoing *http.Request) (*http.Response, error) {
	request := Request{Method: outgoing.Method, Path: outgoing.URL.EscapedPath(), Query: outgoing.URL.Query(), Fresh: true}
	request.APIVersion = request.Query.Get("api-version")
	request.Query.Del("api-version")
	if outgoing.Body != nil {
		request.Body, _ = io.ReadAll(outgoing.Body) // It is in memory.
	}
	answer, err := t.client.Do(outgoing.Context(), request)
	if err != nil {
		return &http.Response{StatusCode: http.StatusBadRequest, Request: outgoing, Body: failedBody{http.NoBody, err}}, nil
	}
	return &http.Response{
		StatusCode: answer.Status, Header: answer.Header, Request: outgoing,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)),
	}, nil
}

// ForSDK gives a context the deadline that the SDK insists on, without ending it any sooner.
func ForSDK(ctx context.Context) context.Context { return sdkContext{ctx} }

type sdkContext struct{ context.Context }

func (sdkContext) Deadline() (time.Time, bool) { return time.Now().Add(UntilTimeout), true }

// Sent returns the error of a typed client's write. Any 2xx is a success, though the SDK may reject its status or body.
func Sent(answer *http.Response, err error) error {
	if answer != nil && answer.StatusCode/100 == 2 {
		return nil
	}
	return err
}

// Accepted is Sent for a write that may have started an operation, which Follow then waits for.
func Accepted(answer *http.Response, err error) (*Response, error) {
	if err := Sent(answer, err); err != nil {
		return nil, err
	}
	return &Response{Status: answer.StatusCode, Header: answer.Header}, nil
}
