// Package rbac serves role assignments, role definitions and the caller's identity.
//
// A grant is the access itself: a principal, a role and a scope. An assignment is the named object that gives it, and
// Azure holds at most one assignment for each grant.
package rbac

import (
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

const (
	assignmentType  = "azscope_role_assignment"
	assignmentAlias = "azurerm_role_assignment"
	definitionType  = "azscope_role_definition"
	definitionAlias = "azurerm_role_definition"
)

// Resources returns the resources by type name, aliases included.
func Resources() map[string]protocol.Resource {
	return map[string]protocol.Resource{
		assignmentType:  assignmentResource{assignmentType}.resource(),
		assignmentAlias: assignmentResource{assignmentAlias}.resource(),
		definitionType:  definitionResource{definitionType}.resource(),
		definitionAlias: definitionResource{definitionAlias}.resource(),
	}
}

// DataSources returns the data sources by type name.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		definitionType:          definitionDataSource(),
		"azscope_client_config": clientConfigDataSource(),
	}
}

// service holds what the resources of one provider share during a run.
type service struct {
	azure     *azure.Client
	roles     *roles.Client
	tree      *hierarchy.Client
	handovers *handovers

	// refreshed is set by the first refresh of an assignment. Terraform never refreshes during apply.
	refreshed atomic.Bool
	// roleNames gives a role's present name by its GUID and the name that state has for it.
	roleNames azure.Memo[[2]string, string]
	// roleChecks keeps a plan's look-ups, failed ones too, by scope and role.
	roleChecks azure.Memo[[2]string, roleCheck]
	// plannedListings keeps the assignments that a plan has listed, by scope.
	plannedListings azure.Memo[string, []roles.Assignment]
	// plannedRoles holds the lower-case names that this plan gives to roles, with true for one that its role does not
	// have yet. doomed holds the names of the assignments that the plan destroys.
	plannedRoles, doomed sync.Map

	// unanswered is set once Azure has been too slow to say whether an assignment is still there.
	unanswered atomic.Bool

	mu sync.Mutex
	// intents holds what the resources of this plan mean to do with each assignment, by its name.
	intents map[string][]intent
	// keptRoles are those that the delete half of a replacement left for its create.
	keptRoles []customRole
}

func serviceOf(client *azure.Client) *service {
	return azure.Service(client, func(client *azure.Client) *service {
		return &service{azure: client, roles: roles.For(client), tree: hierarchy.For(client), handovers: newHandovers(&client.Claims), intents: map[string][]intent{}}
	})
}
