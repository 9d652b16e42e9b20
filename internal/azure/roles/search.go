package roles

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// pimRefusalCode comes with a 400, where other services answer 403. It has been reported for a Reader too.
const pimRefusalCode = "InsufficientPermissions"

// FindAssignments yields the role assignments in a search, but for PIM's. Those of a built-in role have its name.
func FindAssignments(ctx context.Context, client *azure.Client, search hierarchy.Search) iter.Seq[hierarchy.Found[Assignment]] {
	c := For(client)
	var unlicensed atomic.Bool
	return hierarchy.Walk(ctx, c.tree, search, Assignment.ID, func(ctx context.Context, at hierarchy.Search) ([]Assignment, error) {
		list := c.AssignmentsAtAndAbove
		if at.Recursive {
			list = c.AllAssignments
		}
		assignments, err := list(ctx, at.Scope)
		if !slices.ContainsFunc(assignments, func(a Assignment) bool { return at.Covers(a.Scope) }) {
			return nil, err
		}
		if !unlicensed.Load() {
			// Without an answer the scope is left out: once imported, one of PIM's would be created again when it expires.
			pim, err := c.MadeByPIM(ctx, at.Scope)
			if azure.IsForbidden(err) || azure.HasCode(err, pimRefusalCode) {
				return nil, fmt.Errorf("%w: its role assignments cannot be told from those that PIM made: %w", azure.ErrHidden, err)
			} else if err != nil {
				return nil, err
			}
			unlicensed.CompareAndSwap(false, pim.unlicensed)
			assignments = slices.DeleteFunc(assignments, pim.Made)
		}
		names, err := BuiltInNames(ctx, client)
		if err != nil {
			return nil, err
		}
		for i, a := range assignments {
			assignments[i].RoleName = names[a.Role]
		}
		return assignments, nil
	})
}

type builtInNames struct {
	azure.Memo[struct{}, map[string]string]
}

// BuiltInNames gives the name of each built-in role, by GUID. It has none if the caller may not list them.
func BuiltInNames(ctx context.Context, client *azure.Client) (map[string]string, error) {
	memo := azure.Service(client, func(*azure.Client) *builtInNames { return &builtInNames{} })
	return memo.Get(ctx, struct{}{}, func(ctx context.Context) (map[string]string, error) {
		catalogue, err := For(client).Catalogue(ctx, resourceid.ID{})
		if err != nil && !azure.IsForbidden(err) {
			return nil, err
		}
		names := map[string]string{}
		for _, role := range catalogue {
			if !role.IsCustom() {
				names[role.GUID] = role.Name
			}
		}
		return names, nil
	})
}

// FindDefinitions yields each custom role that has an assignable scope in a search, once, with the first such as its Scope.
func FindDefinitions(ctx context.Context, client *azure.Client, search hierarchy.Search) iter.Seq[hierarchy.Found[Definition]] {
	c, filter := For(client), "type eq "+azure.Quote(customRole)
	// A subscription's list may lack the roles that are assignable only inside it, which the tenant's list has.
	var ofTenant azure.Memo[struct{}, []Definition]
	walk := hierarchy.WalkScopes(ctx, c.tree, search, func(ctx context.Context, at hierarchy.Search) (covered []Definition, err error) {
		listed, err := c.listDefinitions(ctx, at.Scope, filter)
		if err == nil && at.Recursive {
			var others []Definition
			others, err = ofTenant.Get(ctx, struct{}{}, func(ctx context.Context) ([]Definition, error) {
				return c.listDefinitions(ctx, resourceid.ID{}, filter)
			})
			listed = append(listed, others...)
		}
		for _, role := range listed {
			if first := slices.IndexFunc(role.AssignableScopes, at.Covers); first >= 0 && role.IsCustom() {
				role.Scope = role.AssignableScopes[first]
				covered = append(covered, role)
			}
		}
		slices.SortStableFunc(covered, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
		return covered, err
	})
	return func(yield func(hierarchy.Found[Definition]) bool) {
		seen := map[string]bool{}
		walk(func(found hierarchy.Found[Definition]) bool {
			found.Objects = slices.DeleteFunc(found.Objects, func(role Definition) bool {
				repeated := seen[role.GUID]
				seen[role.GUID] = true
				return repeated
			})
			return yield(found)
		})
	}
}
