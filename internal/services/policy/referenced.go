package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// referenced returns the definition or set that a reference selects. It is nil where that cannot be read, with a
// problem only if the reference is surely wrong: a custom one that is missing may be created by the same apply.
func (c change) referenced(ctx context.Context, definitionID, version string) (object *policies.Object, problems []string) {
	id, err := policies.ParseID(definitionID, policies.Definition, policies.Set)
	if err != nil {
		return nil, nil
	}
	// Terraform plans a definition before its users, which must be checked against what it will be.
	for _, planned := range lifecycle.Planned[policies.Object](c.Client, id.Key()) {
		if planned.Written && planned.Known {
			return &planned.Object, nil
		} else if planned.Written {
			return nil, nil
		}
	}
	stored, err := policies.For(c.Client).Probe(ctx, id, version)
	switch {
	case err == nil:
		return &stored, nil
	case errors.Is(err, policies.ErrNoSuchVersion) && !c.heldVersion(id, version):
		return nil, []string{fmt.Sprintf("There is %s.", err)}
	case azure.IsNotFound(err) && policies.IsBuiltIn(id):
		return nil, []string{fmt.Sprintf("There is no built-in %s.", id)}
	}
	return nil, nil
}

// heldVersion reports a version of a definition that Azure has already accepted in the object, or stamped there itself.
func (c change) heldVersion(id resourceid.ID, version string) bool {
	p := c.Before().Properties
	return slices.ContainsFunc(append(p.References, policyjson.Reference{DefinitionID: p.DefinitionID, Version: p.DefinitionVersion}),
		func(held policyjson.Reference) bool {
			return held.Version == version && resourceid.Key(held.DefinitionID) == id.Key()
		})
}

// gather checks several items at a time, and returns their problems in the items' order.
func gather[T any](items []T, check func(position int, item T) []string) []string {
	const concurrentReads = 8
	return slices.Concat(parallel.Map(concurrentReads, items, check)...)
}
