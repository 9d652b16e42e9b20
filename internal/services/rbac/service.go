// Package rbac serves role assignments, role bindings, role definitions and the caller's identity.
package rbac

import (
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

const (
	definitionType  = "azscope_role_definition"
	definitionAlias = "azurerm_role_definition"
)

// Resources returns the resources by type name, aliases included.
func Resources() map[string]protocol.Resource {
	return attribute.Merged(
		lifecycle.Serve(assignmentResource, lifecycle.Name{Type: "azscope_role_assignment"}, lifecycle.Name{Type: "azurerm_role_assignment"}),
		lifecycle.Serve(bindingResource, lifecycle.Name{Type: "azscope_role_binding"}),
		lifecycle.Serve(definitionResource, lifecycle.Name{Type: definitionType}, lifecycle.Name{Type: definitionAlias, Version: 1}))
}

// DataSources returns the data sources by type name.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		definitionType:             definitionDataSource(),
		"azscope_role_assignments": assignmentsDataSource(),
		"azscope_client_config":    clientConfigDataSource(),
	}
}

// lookups holds the reads that the resources of one provider share during a run.
type lookups struct {
	roles *roles.Client

	// roleNames gives a role's present name by its GUID and the name that state has for it.
	roleNames azure.Memo[[2]string, string]
	// roleChecks keeps a plan's look-ups, failed ones too, by scope and role.
	roleChecks azure.Memo[[2]string, roleCheck]
	// assignments keeps those that a plan has listed, by scope.
	assignments azure.Memo[string, []roles.Assignment]
	// atScope keeps those at exactly each binding's scope, and pimAtScope which of them PIM made.
	atScope    azure.Memo[string, []roles.Assignment]
	pimAtScope azure.Memo[string, roles.PIM]
	scopes     scopeChecks
	// unanswered is set once Azure has been too slow to say whether an assignment is still there.
	unanswered atomic.Bool
}

func lookupsOf(client *azure.Client) *lookups {
	return azure.Service(client, func(client *azure.Client) *lookups { return &lookups{roles: roles.For(client)} })
}
