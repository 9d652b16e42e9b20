package roles

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-05-01-preview/roledefinitions"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// singleLookups is how many roles are read one by one. A catalogue holds hundreds of built-in roles, so it pays only
// when more are wanted.
const singleLookups = 4

// ErrNoSuchName means that no role of a name is assignable at a scope.
var ErrNoSuchName = errors.New("no role has that name")

// Definition returns a role that is assignable at the scope, reading each role once per process.
func (c *Client) Definition(ctx context.Context, scope resourceid.ID, guid string) (Definition, error) {
	if role, written := c.Definitions.FindWritten(func(role Definition) bool { return role.GUID == guid }); written {
		return role, nil
	}
	return c.byGUID.Get(ctx, guid, func(ctx context.Context) (Definition, error) {
		if _, ok := c.fromCatalogues(guid); !ok && c.lookups.Add(1) > singleLookups {
			_, _ = c.Catalogue(ctx, scope) // If it fails, the single read below says why.
		}
		if role, ok := c.fromCatalogues(guid); ok {
			return role, nil
		}
		return c.GetDefinition(ctx, scope, guid)
	})
}

// Catalogue lists every role that is assignable at the scope, once per process.
func (c *Client) Catalogue(ctx context.Context, scope resourceid.ID) ([]Definition, error) {
	return c.catalogues.Get(ctx, scope.Key(), func(ctx context.Context) ([]Definition, error) {
		definitions, err := c.listDefinitions(ctx, scope, "")
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, definition := range definitions {
			c.listed[definition.GUID] = definition
		}
		return definitions, err
	})
}

func (c *Client) fromCatalogues(guid string) (Definition, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	role, ok := c.listed[guid]
	return role, ok
}

// Named returns the role of that name, ignoring case, or ErrNoSuchName. Names are unique in a tenant, so a role that
// was found once answers for every scope.
func (c *Client) Named(ctx context.Context, scope resourceid.ID, name string) (Definition, error) {
	if role, ok := c.Definitions.FindWritten(func(role Definition) bool { return strings.EqualFold(role.Name, name) }); ok {
		return role, nil
	}
	key := strings.ToLower(name)
	role, err := c.byName.Get(ctx, key, func(ctx context.Context) (Definition, error) {
		definitions, err := c.listDefinitions(ctx, scope, "roleName eq "+azure.Quote(name))
		if err != nil {
			return Definition{}, err
		}
		var matches []string
		var role Definition
		for _, definition := range definitions {
			if strings.EqualFold(definition.Name, name) && !c.lostName(definition) {
				matches, role = append(matches, definition.GUID), definition
			}
		}
		switch len(matches) {
		case 0:
			return role, ErrNoSuchName
		case 1:
			return role, nil
		}
		return Definition{}, fmt.Errorf("several roles are named %q, so give one by its GUID: %s", name, strings.Join(matches, ", "))
	})
	if err == nil && c.lostName(role) {
		c.byName.Forget(key)
		return Definition{}, ErrNoSuchName
	}
	return role, err
}

// lostName reports a role that this run has since renamed or deleted.
func (c *Client) lostName(role Definition) bool {
	now, outcome := c.Definitions.Written(role.ID())
	return outcome == azure.Deleted || now.GUID != "" && !strings.EqualFold(now.Name, role.Name)
}

func (c *Client) listDefinitions(ctx context.Context, scope resourceid.ID, filter string) ([]Definition, error) {
	models, err := azure.List[roledefinitions.RoleDefinition](ctx, c.azure, listing(scope, definitionType, definitionsVersion, filter))
	if err != nil {
		return nil, fmt.Errorf("listing the roles at %s: %w", scope, err)
	}
	definitions := make([]Definition, len(models))
	for i, model := range models {
		definitions[i] = definitionOf(model)
	}
	return definitions, nil
}

// Await repeats a look-up of a role at a scope, allowing for one that is too new to be found.
func (c *Client) Await(ctx context.Context, scope resourceid.ID, look func(context.Context) (Definition, error)) (role Definition, err error) {
	err = c.azure.RetryLag(ctx, "a role to be found at "+scope.String(), func(err error) time.Duration {
		if errors.Is(err, ErrNoSuchName) || azure.HasCode(err, noSuchRoleCode) {
			return azure.BriefLag
		}
		return 0
	}, func(ctx context.Context) error {
		return c.tree.WithAccessRetry(ctx, scope, func(ctx context.Context) (err error) {
			role, err = look(ctx)
			return err
		})
	})
	return role, err
}
