package azure

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"
	"time"

	"golang.org/x/oauth2"
)

// TestCaller is the object ID in the tokens of InMemory.
const TestCaller = "ca11e400-0000-4000-8000-000000000002"

// InMemory returns a client that runs on synctest's clock. Each token lasts an hour. nextToken says what makes the
// token of each sign-in after the first differ, or fails that sign-in.
func InMemory(t *testing.T, handler http.HandlerFunc, nextToken func() (string, error)) *Client {
	t.Helper()
	client := inMemory(t, handler)
	issue := func(serial string) *token {
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid":%q,"tid":"tenant"}`, TestCaller))
		fresh := *client.session.current
		fresh.issued, fresh.renewAt = time.Now(), time.Now().Add(54*time.Minute)
		fresh.access = &oauth2.Token{AccessToken: "e30." + claims + "." + serial, Expiry: time.Now().Add(time.Hour)}
		return &fresh
	}
	client.session.current = issue("first")
	client.session.fetch = func(context.Context) (*token, error) {
		serial, err := nextToken()
		if err != nil {
			return nil, err
		}
		return issue(serial), nil
	}
	return client
}
