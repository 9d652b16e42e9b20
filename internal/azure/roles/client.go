// Package roles holds the calls to Azure's role assignments and role definitions.
//
// A role is its GUID throughout: Azure prefixes a role's ID with the subscription of whichever request asked for it.
package roles

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-04-01/roleassignments"
	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-05-01-preview/roledefinitions"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// AssignmentType is the resource type of a role assignment.
	AssignmentType     = "Microsoft.Authorization/roleAssignments"
	assignmentsVersion = "2022-04-01"
	definitionType     = "Microsoft.Authorization/roleDefinitions"
	// The stable version leaves out the conditions of a role's permissions.
	definitionsVersion = "2022-05-01-preview"

	// replicationLag is how long Azure documents that a change to a role or an assignment may take to show.
	replicationLag = 10 * time.Minute
)

// Client makes the calls, and holds the stores of role assignments and custom roles.
type Client struct {
	Assignments *azure.Store[Assignment]
	Definitions *azure.Store[Definition]

	azure         *azure.Client
	tree          *hierarchy.Client
	assignmentAPI *roleassignments.RoleAssignmentsClient
	definitionAPI *roledefinitions.RoleDefinitionsClient

	byGUID, byName azure.Memo[string, Definition]
	catalogues     azure.Memo[string, []Definition]
	lookups        atomic.Int64
	// callerAssignments holds, by scope, those of the signed-in identity and of its directory groups.
	callerAssignments azure.Memo[string, []Assignment]

	mu sync.Mutex
	// listed holds, by GUID, the roles of every catalogue that has been read.
	listed map[string]Definition
}

// For returns the provider's one roles client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{azure: client, tree: hierarchy.For(client), listed: map[string]Definition{}}
		c.assignmentAPI, _ = roleassignments.NewRoleAssignmentsClientWithBaseURI(azure.SDKBase)
		c.definitionAPI, _ = roledefinitions.NewRoleDefinitionsClientWithBaseURI(azure.SDKBase)
		client.Carry(c.assignmentAPI.Client, c.definitionAPI.Client)
		c.Assignments, c.Definitions = azure.NewStore(client, c.assignmentKind()), azure.NewStore(client, c.definitionKind())
		return c
	})
}

// DefinitionID is a role's ID as Azure gives it to a request at the scope.
func DefinitionID(scope resourceid.ID, guid string) string {
	subscription, _ := scope.Ancestor(resourceid.KindSubscription)
	if lower, ok := subscription.Subscription(); ok {
		subscription = lower.ID()
	}
	return ScopedDefinitionID(subscription, guid)
}

// ScopedDefinitionID is a role's ID under the whole of the scope.
func ScopedDefinitionID(scope resourceid.ID, guid string) string {
	return strings.TrimSuffix(scope.String(), "/") + "/providers/" + definitionType + "/" + guid
}

func listing(scope resourceid.ID, resourceType, version, filter string) azure.Request {
	request := azure.Request{Method: http.MethodGet, Path: scope.EscapedPath() + "/providers/" + resourceType, APIVersion: version, Query: url.Values{}}
	if filter != "" {
		request.Query.Set("$filter", filter)
	}
	return request
}

func normalGUID(spelling string) string {
	if guid, err := resourceid.ParseGUID(spelling); err == nil {
		return guid
	}
	return strings.ToLower(spelling)
}

// optional leaves an empty string out of a request.
func optional[S ~string](value S) *S {
	if value == "" {
		return nil
	}
	return &value
}
