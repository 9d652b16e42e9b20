package roles

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// CustomRole is the Type of every role that is not built in.
const CustomRole = "CustomRole"

// Definition is a role. Its GUID is in lower case.
type Definition struct {
	GUID             string       `json:"-"`
	Name             string       `json:"roleName"`
	Type             string       `json:"type"`
	Description      string       `json:"description"`
	AssignableScopes []string     `json:"assignableScopes"`
	Permissions      []Permission `json:"permissions"`
}

// Permission is one block of what a role allows.
type Permission struct {
	Actions          []string `json:"actions,omitempty"`
	NotActions       []string `json:"notActions,omitempty"`
	DataActions      []string `json:"dataActions,omitempty"`
	NotDataActions   []string `json:"notDataActions,omitempty"`
	Condition        string   `json:"condition,omitempty"`
	ConditionVersion string   `json:"conditionVersion,omitempty"`
}

// IsCustom reports a role that is not built in.
func (d Definition) IsCustom() bool { return strings.EqualFold(d.Type, CustomRole) }

func decodeDefinition(wire envelope[Definition]) Definition {
	wire.Properties.GUID = normalGUID(wire.Name)
	return wire.Properties
}

func definitionRequest(method string, scope resourceid.ID, guid string) azure.Request {
	return azure.Request{Method: method, Path: scope.EscapedPath() + definitionsPath + "/" + url.PathEscape(guid), APIVersion: definitionsVersion}
}

// GetDefinition reads a role, asking Azure to bypass its caches. A role that is not assignable at the scope is not found.
func (c *Client) GetDefinition(ctx context.Context, scope resourceid.ID, guid string) (Definition, error) {
	request := definitionRequest(http.MethodGet, scope, guid)
	request.Fresh = true
	wire, err := azure.Call[envelope[Definition]](ctx, c.azure, request)
	return decodeDefinition(wire), err
}

// PutDefinition creates or replaces a custom role.
func (c *Client) PutDefinition(ctx context.Context, scope resourceid.ID, role Definition) error {
	role.Type = CustomRole
	if role.Permissions == nil {
		role.Permissions = []Permission{}
	}
	request := definitionRequest(http.MethodPut, scope, role.GUID)
	request.Body = body(role)
	if _, err := c.azure.Do(ctx, request); err != nil {
		return err
	}
	c.recordWrite(role.GUID, role)
	return nil
}

// DeleteDefinition succeeds when the role is already gone. A 404 for the scope is an error, since a role outlives
// its scopes.
func (c *Client) DeleteDefinition(ctx context.Context, scope resourceid.ID, guid string) error {
	if _, err := c.azure.Do(ctx, definitionRequest(http.MethodDelete, scope, guid)); err != nil && !azure.HasCode(err, "RoleDefinitionDoesNotExist") {
		return err
	}
	c.recordWrite(guid, Definition{})
	return nil
}

func (c *Client) listDefinitions(ctx context.Context, scope resourceid.ID, filter string) ([]Definition, error) {
	items, err := azure.List[envelope[Definition]](ctx, c.azure, listing(scope, definitionsPath, definitionsVersion, filter))
	if err != nil {
		return nil, fmt.Errorf("listing the roles at %s: %w", scope, err)
	}
	definitions := make([]Definition, len(items))
	for i, item := range items {
		definitions[i] = decodeDefinition(item)
	}
	return definitions, nil
}

// ListedDefinition serves a custom role's refresh from a shared listing, which may be stale. It reports false when the
// role should be read singly.
func (c *Client) ListedDefinition(ctx context.Context, scope resourceid.ID, guid string) (Definition, bool) {
	return c.definitionReads.Listed(ctx, guid, azure.NewListing("the custom roles at "+scope.Key(),
		func(d Definition) string { return d.GUID },
		func(ctx context.Context) ([]Definition, error) {
			return c.listDefinitions(ctx, scope, "type eq "+azure.Quote(CustomRole))
		}))
}
