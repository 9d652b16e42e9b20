// Package lifecycle plans, creates, reads, updates, deletes, imports and lists every resource. A resource says what its
// fields are and how they map to an Azure object, and an azure.Store does the reading and writing.
package lifecycle

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// writeTimeout outlasts Azure's cache of the hierarchy, which is the longest lag that a write waits for.
const writeTimeout = azure.HierarchyCacheTime + 15*time.Minute

// Name is a type name under which a resource is served. An alias has azurerm's newest schema version.
type Name struct {
	Type    string
	Version int
}

// IsAlias reports one of azurerm's names.
func (n Name) IsAlias() bool { return strings.HasPrefix(n.Type, "azurerm_") }

// Resource is what sets one kind of resource apart, under one of its names. T is the Azure object.
type Resource[T any] struct {
	Description string
	// Fields suppress no difference and force no replacement: Spellings and ForceNew decide, over whole values.
	Fields    attribute.Fields
	Spellings Spellings
	// Identity lists the arguments that say which object it is. ForceNew lists those whose change replaces it.
	Identity, ForceNew []string

	Store func(*azure.Client) *azure.Store[T]
	// Expand builds the object from a plan or state, leaving out what is unknown.
	Expand func(values cty.Value) T
	// Flatten gives the object's values, with its id. held is the state or plan that they will be compared with, and is
	// null in an import.
	Flatten func(object T, held cty.Value) attribute.Map
	// ParseID gives enough of an object to read it.
	ParseID func(id string) (T, error)

	// The rest is optional.

	// Convert reads state that azurerm, an earlier release or a type in MovesFrom wrote.
	Convert   protocol.StateConverter
	MovesFrom map[string]int64
	// OmittedInAzurerm gives the value of an argument that is left out under an alias, where that is not "" or [].
	OmittedInAzurerm attribute.Map
	// Describe names an object in messages. The default is its kind and ID.
	Describe func(T) string
	// Advice says what to do about an error.
	Advice func(ctx context.Context, client *azure.Client, object T, err error) []string
	// KeptThroughReplacement leaves the object in Azure when it is replaced by the same one.
	KeptThroughReplacement bool
	// Inherited is for an assignment, which all under its scope lose when it is deleted.
	Inherited bool
	// HoldsOthers is for an object with which Azure deletes others, so that creating it again would not bring it back.
	HoldsOthers bool
	// Parent gives what holds such an object in turn. HoldsOthers needs it.
	Parent func(T) resourceid.ID
	// HoldsSeveral is for a resource with many objects, whose Expand gives only what they share. It has steps of its own,
	// and its Plan must Enter each object.
	HoldsSeveral bool
	// Import stands in for the read of the object that an import names.
	Import func(ctx context.Context, client *azure.Client, at T) (T, error)
	// InUse is for an object that Azure will not delete while others use it. It lists any that it finds.
	InUse func(ctx context.Context, client *azure.Client, object T) string

	// Want gives the values to plan where they are not simply the configured ones.
	Want func(*protocol.Plan) attribute.Map
	// Plan checks and adjusts every plan, after the values have been planned.
	Plan func(context.Context, *Change[T])

	// List gives azscope's own name a list resource.
	List *List[T]
	// Generate gives the arguments of generated configuration that are not to be as in state. Null leaves one out.
	Generate func(ctx context.Context, client *azure.Client, state cty.Value) attribute.Map

	// Each of these stands in for the Operation's method of that name, which it may call.
	Create, Read, Update, Delete Step[T]

	name Name
}

// Serve returns a resource under each of its names, any of which a moved block can turn into another.
func Serve[T any](build func(Name) Resource[T], names ...Name) map[string]protocol.Resource {
	served := map[string]protocol.Resource{}
	for _, name := range names {
		r := build(name)
		r.name, r.Spellings.Strings["id"] = name, resourceid.Key
		movesFrom := attribute.Merged(map[string]int64{}, r.MovesFrom)
		for _, other := range names {
			if other != name {
				movesFrom[other.Type] = int64(other.Version)
			}
		}
		served[name.Type] = protocol.Resource{
			Resource: &schema.Resource{
				Description:   r.Description,
				Schema:        r.Fields,
				SchemaVersion: name.Version,
				Timeouts:      &schema.ResourceTimeout{Create: new(writeTimeout), Update: new(writeTimeout), Delete: new(writeTimeout), Read: attribute.ReadTimeout().Read},
				CreateContext: r.operation(r.Create, func(ctx context.Context, op *Operation[T]) { op.Create(ctx, r.Expand(op.Planned)) }),
				ReadContext:   protocol.SaveRefreshed,
				UpdateContext: r.operation(r.Update, func(ctx context.Context, op *Operation[T]) { op.Update(ctx, r.Expand(op.Planned)) }),
				DeleteContext: r.operation(r.Delete, func(ctx context.Context, op *Operation[T]) {
					if object := r.Expand(op.Prior); !op.Keeps(ctx, object) {
						op.Delete(ctx, object)
					}
				}),
				Importer: protocol.Importer(r.importObject),
			},
			MovesFrom: movesFrom,
			Convert:   r.convert,
			Plan:      r.plan,
			Refresh:   r.refresh,
			// State that holds an identity cannot go back to an azurerm type that has none, or another.
			HasIdentity: !name.IsAlias(),
			List:        r.list(),
			Generate:    r.generate,
		}
	}
	return served
}

func (r *Resource[T]) convert(state *protocol.StoredState) error {
	if r.Convert != nil {
		return r.Convert(state)
	}
	_, err := r.ParseID(state.String("id"))
	return err
}

func (r *Resource[T]) describe(store *azure.Store[T], object T) string {
	switch {
	case r.Describe != nil:
		return r.Describe(object)
	case store.Named(object):
		return store.Noun + " " + store.ID(object).String()
	}
	return "a new " + store.Noun
}
