package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func (k Kind) canUpdate(want, current Object) bool {
	if k != Assignment {
		return len(policyjson.RefusedUpdates(current.Properties.Parameters, want.Properties.Parameters)) == 0
	}
	return resourceid.Equal(want.Properties.DefinitionID, current.Properties.DefinitionID) &&
		(want.Location == "" || current.Location == "" || location.Normalize(want.Location) == location.Normalize(current.Location))
}

// put returns the object as Azure stored it. Sending it twice does no harm.
func (c *Client) put(ctx context.Context, want Object, current *Object) (Object, error) {
	id := want.ResourceID()
	if current != nil {
		want = want.over(*current)
	}
	body, err := want.Encode()
	if err != nil {
		return Object{}, err
	}
	response, err := c.write(ctx, http.MethodPut, id, body)
	if err != nil {
		return Object{}, want.concealValues(c.explainOutOfScope(ctx, err, id.Scope(), want))
	}
	stored, err := azure.Decode[Object](response)
	if err != nil {
		return Object{}, fmt.Errorf("%w: %w", azure.ErrUnreadable, err)
	}
	stored.ID = id.String()
	return stored, nil
}

// over keeps what an existing object has that the provider does not manage, since a PUT without it may erase it.
func (o Object) over(current Object) Object {
	o.Location = cmp.Or(o.Location, current.Location)
	o.Properties.Version = current.Properties.Version
	o.Properties.Metadata = policyjson.WithClientMetadata(o.Properties.Metadata, current.Properties.Metadata)
	// Azure moves a reference that gives no version to the latest major one.
	o.Properties.References = policyjson.MatchReferences(current.Properties.References, o.Properties.References)
	o.Properties.unmodelled = current.Properties.unmodelled
	if o.Properties.Parameters.IsZero() && !current.Properties.Parameters.IsEmpty() {
		o.Properties.Parameters = policyjson.NewObject() // An update may keep what it leaves out.
	}
	return o
}

// InUseError is Azure's refusal to delete a definition or set that others refer to.
type InUseError struct {
	error
	Users Users
}

func (e *InUseError) Unwrap() error { return e.error }

func (c *Client) delete(ctx context.Context, at Object) error {
	_, err := c.write(ctx, http.MethodDelete, at.ResourceID(), nil)
	if azure.HasCode(err, "InvalidDeletePolicyDefinitionRequest", "InvalidDeletePolicySetDefinitionRequest") {
		return &InUseError{err, c.UsersOf(ctx, at.ResourceID())}
	}
	return err
}

func (c *Client) write(ctx context.Context, method string, id resourceid.ID, body []byte) (*azure.Response, error) {
	request, err := c.request(ctx, method, id.EscapedPath())
	if err != nil {
		return nil, err
	}
	request.Body = body
	response, err := c.azure.Do(ctx, request)
	if err == nil || azure.InDoubt(err) {
		c.referenced.Forget(id.Key())
		c.probes.Forget(id.Key())
		c.generation.Add(1)
	}
	return response, err
}

func (c *Client) lag(_ context.Context, object Object, err error) time.Duration {
	isNew := func(id string) bool {
		_, outcome := c.written(id)
		return outcome == azure.Created || outcome == azure.Updated
	}
	inUse, isInUse := errors.AsType[*InUseError](err)
	switch {
	case errors.Is(err, errScopeLags):
		return azure.HierarchyCacheTime
	case azure.HasCode(err, "PolicyDefinitionNotFound", "PolicySetDefinitionNotFound") && slices.ContainsFunc(object.definitionIDs(), isNew):
		return readLag
	case isInUse && len(inUse.Users.IDs) == 0 && inUse.Users.Incomplete == nil:
		return readLag // Its last user has only just let go.
	}
	return 0
}

// written returns this run's last write to an object of any kind.
func (c *Client) written(id string) (Object, azure.Outcome) {
	parsed, err := ParseID(id, Definition, Set, Assignment)
	if err != nil {
		return Object{}, azure.NotWritten
	}
	return c.stores[KindOf(parsed)].Written(parsed)
}
