package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// upcoming holds the definitions and sets that this plan rewrites, by ID. Terraform plans them before their users,
// which must be checked against what they will be, not what Azure holds now. A nil entry is not fully known.
type upcoming struct {
	mu      sync.Mutex
	objects map[string]*policies.Object
}

func upcomingFor(client *azure.Client) *upcoming {
	return azure.Service(client, func(*azure.Client) *upcoming { return &upcoming{objects: map[string]*policies.Object{}} })
}

// announce tells the checks of an existing object's users what it is about to become.
func (w write) announce() {
	var object *policies.Object
	if w.Config.IsWhollyKnown() {
		object = &w.body
	}
	u := upcomingFor(w.Client)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.objects[resourceid.Key(attribute.TextOf(w.Prior, "id"))] = object
}

// referenced returns the definition or set that a reference selects. It is nil where that cannot be read, with a
// problem only if the reference is surely wrong: a custom one that is missing may be created by the same apply.
func (w write) referenced(ctx context.Context, definitionID, pin string) (object *policies.Object, problems []string) {
	id, err := policies.ParseID(definitionID, policies.Definition, policies.Set)
	if err != nil {
		return nil, nil
	}
	u := upcomingFor(w.Client)
	u.mu.Lock()
	object, rewritten := u.objects[id.Key()]
	u.mu.Unlock()
	if rewritten {
		return object, nil
	}

	stored, err := policies.For(w.Client).Probe(ctx, id, pin)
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
