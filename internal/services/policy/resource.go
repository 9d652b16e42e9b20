package policy

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// model is what sets one kind of policy object apart from the others.
type model interface {
	kind() policies.Kind
	// schema returns the description, and the fields beside the name, the scope and commonFields.
	schema() (string, fields)
	// expand builds the request from planned values, leaving out what is unknown.
	expand(planned cty.Value) policies.Object
	// flatten gives Azure's values. held is the state or plan that they will be compared with.
	flatten(object policies.Object, held cty.Value) attributes
	// want gives the values to plan where they are not simply the configured ones.
	want(plan *protocol.Plan) attributes
	// review checks a planned write, and decides whether it needs a replacement.
	review(ctx context.Context, w write)
}

// resource is the life cycle of one kind of object under one type name.
type resource struct {
	model
	variant
	fields    fields
	spellings spellings
}

func newResource(m model, v variant, family []variant) protocol.Resource {
	description, own := m.schema()
	scope := checked(requiredText(v.scope.description+replaces), attribute.Valid("scope", v.scope.parse))
	if v.scope.optional {
		scope = checked(optionalText(v.scope.description+replaces), validUnlessEmpty("scope", v.scope.parse))
	}
	parameters, nameLimit := policyjson.Declarations, "Up to 64 characters."
	if m.kind() == policies.Assignment {
		parameters, nameLimit = policyjson.Arguments, "Up to 64 characters, or 24 at a management group."
	}
	r := resource{model: m, variant: v, spellings: spellingsFor(parameters, v.scope), fields: merged(commonFields(), own, fields{
		"name":       checked(requiredText("The last part of the ID. "+nameLimit+replaces), validName),
		v.scope.name: scope,
	})}

	movesFrom := map[string]int64{}
	for _, relative := range family {
		movesFrom[relative.typeName] = int64(relative.version)
	}
	delete(movesFrom, v.typeName)
	served := protocol.Resource{
		Resource: &schema.Resource{
			Description:   description,
			Schema:        r.fields,
			SchemaVersion: v.version,
			Timeouts:      attribute.Timeouts(30 * time.Minute),
			CreateContext: protocol.Operation(r.create),
			ReadContext:   protocol.Operation(r.read),
			UpdateContext: protocol.Operation(r.update),
			DeleteContext: protocol.Operation(r.delete),
			Importer:      protocol.Importer(r.importID),
		},
		MovesFrom: movesFrom,
		Convert:   r.convert,
		Plan:      r.plan,
	}
	if m.kind() == policies.Set {
		served.LongList = memberBlocks
	}
	return served
}

func (r resource) create(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	planned, service := d.GetRawPlan(), policies.For(client)
	id, err := r.newID(ctx, planned, client)
	if err != nil {
		return r.failure("create", attribute.TextOf(planned, "name"), err)
	}
	stored, err := service.Create(ctx, id, r.request(planned, d.GetRawState()))
	switch {
	case errors.Is(err, policies.ErrExists):
		return report.AlreadyExists(r.kind().Noun(), r.typeName, id.String())
	case azure.InDoubt(err):
		d.SetId(id.String())
		return r.failure("create", id.String(), err, "Azure may have created it all the same, so it is recorded in state as tainted. "+
			"The next plan finds out: it creates what is missing, and replaces what exists unless you run `terraform untaint`.")
	case errors.Is(err, policies.ErrUnreadable):
		d.SetId(id.String())
		return report.Unconfirmed(r.kind().Noun()+" "+d.Id(), err)
	case err != nil:
		return r.failure("create", id.String(), err, adviceFor(err))
	}
	d.SetId(id.String())
	return r.finishWrite(ctx, d, service, id, stored)
}

func (r resource) read(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	id, err := policies.ParseID(d.Id(), r.kind())
	if err != nil {
		return r.failure("read", d.Id(), err)
	}
	state := protocol.RawState(ctx, d)
	writtenAt := policies.WrittenAt(policyjson.Audit{CreatedOn: attribute.TextOf(state, "created_on"), UpdatedOn: attribute.TextOf(state, "updated_on")})
	object, err := policies.For(client).Refresh(ctx, id, writtenAt, func(listed policies.Object) bool {
		return len(r.differences(id, listed, state, state)) == 0
	})
	switch {
	case policies.IsGone(err):
		d.SetId("")
		return nil
	case err != nil:
		return r.failure("read", d.Id(), err)
	}
	return r.failure("read", d.Id(), attribute.Set(d, r.differences(id, object, state, state)))
}

func (r resource) update(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	id, err := policies.ParseID(d.Id(), r.kind())
	if err != nil {
		return r.failure("update", d.Id(), err)
	}
	service := policies.For(client)
	stored, err := service.Put(ctx, id, r.request(d.GetRawPlan(), d.GetRawState()))
	switch {
	case errors.Is(err, policies.ErrUnreadable):
		return report.Unconfirmed(r.kind().Noun()+" "+d.Id(), err)
	case err != nil:
		d.Partial(true)
		return r.failure("update", d.Id(), err, adviceFor(err))
	}
	return r.finishWrite(ctx, d, service, id, stored)
}

func (r resource) delete(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	id, err := policies.ParseID(d.Id(), r.kind())
	if err != nil {
		return r.failure("delete", d.Id(), err)
	}
	err = policies.For(client).Delete(ctx, id)
	if inUse, ok := errors.AsType[*policies.InUseError](err); ok {
		return r.failure("delete", d.Id(), err, describeUsers(inUse.Users),
			"Remove those references in an apply of their own. To replace it instead, "+newNameWayOut)
	}
	return r.failure("delete", d.Id(), err)
}

func (r resource) importID(_ context.Context, d *schema.ResourceData, _ *azure.Client) error {
	id, err := policies.ParseID(d.Id(), r.kind())
	if err != nil {
		return err
	}
	if policies.IsBuiltIn(id) {
		return fmt.Errorf("%s is built in, so it cannot be managed: refer to its ID, or read it with a data source", id)
	}
	d.SetId(id.String())
	_, err = r.scope.valueFor(id)
	return err
}

func (r resource) newID(ctx context.Context, planned cty.Value, client *azure.Client) (resourceid.ID, error) {
	scope, err := r.scope.parse(attribute.TextOf(planned, r.scope.name))
	if r.scope.optional && attribute.TextOf(planned, r.scope.name) == "" {
		var subscription resourceid.Subscription
		if subscription, err = client.DefaultSubscription(ctx); err != nil {
			err = fmt.Errorf("it has no %s, and %w", r.scope.name, err)
		}
		scope = subscription.ID()
	}
	if err != nil {
		return resourceid.ID{}, err
	}
	return r.kind().ID(scope, attribute.TextOf(planned, "name"))
}

// finishWrite records what Azure stored, and waits until reads show it, so that what comes next can rely on it.
func (r resource) finishWrite(ctx context.Context, d *schema.ResourceData, service *policies.Service, id resourceid.ID, stored policies.Object) diag.Diagnostics {
	err := attribute.Set(d, r.differences(id, stored, d.GetRawPlan(), d.GetRawState()))
	return report.Unconfirmed(r.kind().Noun()+" "+d.Id(), errors.Join(err, service.Confirm(ctx, id, stored)))
}

func (r resource) failure(verb, object string, err error, advice ...string) diag.Diagnostics {
	return report.Failure(verb+" "+r.kind().Noun(), object, err, advice...)
}

func adviceFor(err error) string {
	switch {
	case azure.HasCode(err, "InvalidPolicyParameterUpdate", "InvalidPolicySetParameterUpdate"):
		return "Azure does not allow this change to its parameters in place. To make it, " + newNameWayOut
	case errors.Is(err, policies.ErrOutOfScope):
		return "Move the definition to a management group at or above this scope, or use it further down."
	}
	return ""
}
