// Package roles holds the typed calls to Azure's role assignments and role definitions.
//
// A role is its GUID throughout: Azure prefixes a role's ID with the subscription of whichever request asked for it.
package roles

import (
	"encoding/json"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	assignmentsPath    = "/providers/Microsoft.Authorization/roleAssignments"
	assignmentsVersion = "2022-04-01"
	definitionsPath    = "/providers/Microsoft.Authorization/roleDefinitions"
	// The stable version leaves out the conditions of a role's permissions.
	definitionsVersion = "2022-05-01-preview"
)

// Client makes the calls, and keeps what one run may share between them.
type Client struct {
	azure *azure.Client

	assignmentReads azure.SharedReads[Assignment]
	definitionReads azure.SharedReads[Definition]

	byGUID, byName azure.Memo[string, Definition]
	catalogues     azure.Memo[string, []Definition]
	lookups        atomic.Int64

	mu sync.Mutex
	// listed and written hold definitions by GUID. A deleted role is written as the zero Definition.
	listed, written map[string]Definition
}

// For returns the provider's one roles client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		return &Client{azure: client, listed: map[string]Definition{}, written: map[string]Definition{}}
	})
}

// DefinitionID is a role's ID as Azure gives it to a request at the scope.
func DefinitionID(scope resourceid.ID, guid string) string {
	if subscription, ok := scope.Subscription(); ok {
		return ScopedDefinitionID(subscription.ID(), guid)
	}
	return ScopedDefinitionID(resourceid.ID{}, guid)
}

// ScopedDefinitionID is a role's ID under the whole of the scope.
func ScopedDefinitionID(scope resourceid.ID, guid string) string {
	return under(scope, definitionsPath+"/"+guid)
}

func under(scope resourceid.ID, path string) string {
	if scope.Kind() == resourceid.KindTenant {
		return path
	}
	return scope.String() + path
}

func listing(scope resourceid.ID, path, version, filter string) azure.Request {
	request := azure.Request{Method: http.MethodGet, Path: scope.EscapedPath() + path, APIVersion: version}
	if filter != "" {
		request.Query = url.Values{"$filter": {filter}}
	}
	return request
}

// envelope is how Azure wraps both kinds of object.
type envelope[P any] struct {
	Name       string `json:"name,omitempty"`
	Properties P      `json:"properties"`
}

func body[P any](properties P) json.RawMessage {
	encoded, _ := json.Marshal(envelope[P]{Properties: properties}) // Strings and lists of them always encode.
	return encoded
}
