package azure

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"golang.org/x/oauth2"
)

// signedIn returns a client that already holds a token for the address.
func signedIn(t *testing.T, address string) *Client {
	t.Helper()
	resourceManager, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	client := NewClient(Config{})
	client.session.current = &token{
		access:          &oauth2.Token{AccessToken: "the-token"},
		resourceManager: resourceManager,
		issued:          time.Now(),
		renewAt:         time.Now().Add(24 * time.Hour),
	}
	t.Cleanup(client.Close)
	return client
}

// served talks to the handler over a loopback socket.
func served(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return signedIn(t, server.URL)
}

// inMemory calls the handler directly, so that it can run on synctest's clock.
func inMemory(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	client := signedIn(t, "http://127.0.0.1")
	client.http.Transport = handlerTransport(handler)
	return client
}

type handlerTransport http.HandlerFunc

func (h handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, request)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func reply(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func within(t *testing.T, limit time.Duration) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

var (
	getThings = Request{Method: http.MethodGet, Path: "/things", APIVersion: "1"}
	putThing  = Request{Method: http.MethodPut, Path: "/things/a", APIVersion: "1", Body: []byte(`{"a":1}`)}
)
