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
	case errors.Is(err, policies.ErrNoSuchVersion):
		return nil, []string{fmt.Sprintf("There is %s.", err)}
	case azure.IsNotFound(err) && policies.IsBuiltIn(id):
		return nil, []string{fmt.Sprintf("There is no built-in %s.", id)}
	}
	return nil, nil
}

// gather checks several items at a time, and returns their problems in the items' order.
func gather[T any](items []T, check func(position int, item T) []string) []string {
	const concurrentReads = 8
	return slices.Concat(parallel.Map(concurrentReads, items, check)...)
}
