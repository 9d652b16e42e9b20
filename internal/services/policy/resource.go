package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"
	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// model is what sets one kind of policy object apart from the others.
type model interface {
	kind() policies.Kind
	// schema returns the description, and the fields beside the name, the scope and commonFields.
	schema() (string, attribute.Fields)
	// expand builds the request from planned values, leaving out what is unknown.
	expand(planned cty.Value) policies.Object
	// flatten gives Azure's values. held is the state or plan that they will be compared with.
	flatten(object policies.Object, held cty.Value) attribute.Map
	// want gives the values to plan where they are not simply the configured ones.
	want(plan *protocol.Plan) attribute.Map
	// check examines a planned write, and decides whether it needs a replacement.
	check(ctx context.Context, c change)
}

// resource is one kind of object under one type name.
type resource struct {
	model
	scope scopeArgument
	name  lifecycle.Name
}

func (r resource) build() lifecycle.Resource[policies.Object] {
	description, own := r.schema()
	scope := attribute.RequiredString(r.scope.description+replaces, attribute.Valid("scope", r.scope.parse))
	if r.scope.optional {
		scope = attribute.OptionalString(r.scope.description+replaces, validUnlessEmpty("scope", r.scope.parse))
	}
	parameters, nameLimit := policyjson.Declarations, "Up to 64 characters."
	if r.kind() == policies.Assignment {
		parameters, nameLimit = policyjson.ParameterValues, "Up to 64 characters, or 24 at a management group."
	}
	identity := []string{"name", r.scope.name}
	if r.scope.optional {
		own[holdingSubscription], identity = subscriptionField(), append(identity, holdingSubscription)
	}
	return lifecycle.Resource[policies.Object]{
		Description: description,
		Fields: attribute.Merged(commonFields(), own, attribute.Fields{
			"name":       attribute.RequiredString("The last part of the ID. "+nameLimit+replaces, validName),
			r.scope.name: scope,
		}),
		Spellings: lifecycle.Spellings{
			Strings: map[string]func(string) string{
				holdingSubscription:    lifecycle.IDSpelling(resourceid.ParseSubscriptionID),
				r.scope.name:           lifecycle.IDSpelling(r.scope.parse),
				"not_scopes":           lifecycle.IDSpelling(policies.ParseScope),
				"policy_definition_id": resourceid.Key,
				"identity_ids":         resourceid.Key,
				"mode":                 strings.ToLower,
				"policy_type":          policyTypeKey,
				"version":              policyjson.VersionKey,
				"definition_version":   policyjson.VersionKey,
				"enforcement_mode":     lifecycle.NameSpelling,
				"location":             location.Normalize,
				"policy_rule":          lifecycle.ParsedSpelling(policyjson.Stored, policyjson.Rule.Key),
				"metadata":             lifecycle.ParsedSpelling(policyjson.Stored, policyjson.Metadata.Key),
				"parameters":           lifecycle.ParsedSpelling(policyjson.Stored, parameters.Key),
				"parameter_values":     lifecycle.ParsedSpelling(policyjson.Stored, policyjson.ParameterValues.Key),
			},
			// not_scopes is a list in azurerm, and a set in each of hundreds of references would double the time that
			// Terraform takes to plan.
			Unordered: []string{"not_scopes", "policy_group_names"},
		},
		Identity:  identity,
		ForceNew:  identity,
		Inherited: r.kind() == policies.Assignment,

		OmittedInAzurerm: r.omittedInAzurerm(),

		Store:   func(client *azure.Client) *azure.Store[policies.Object] { return policies.For(client).Store(r.kind()) },
		Expand:  r.expandObject,
		Flatten: r.flattenObject,
		ParseID: r.parseID,
		Convert: r.convert,
		Advice:  advice,
		InUse:   r.inUse,
		Want: func(plan *protocol.Plan) attribute.Map {
			wanted := attribute.Map{"metadata": wantMetadata(plan), "name": wantName(plan)}
			if r.scope.optional {
				wanted[holdingSubscription] = wantSubscription(plan)
			}
			for _, name := range options {
				wanted[name] = cty.NullVal(cty.Bool)
			}
			return attribute.Merged(wanted, r.want(plan))
		},
		Plan:   r.plan,
		Create: r.create,
		Update: r.update,

		List:     r.list(),
		Generate: r.generate,
	}
}

// expandObject is given the plan, not the configuration, so that apply sends what the user was shown.
func (r resource) expandObject(values cty.Value) policies.Object {
	object := r.expand(values)
	object.ID, object.Name = attribute.StringOf(values, "id"), attribute.StringOf(values, "name")
	if scope, err := r.scope.in(values); object.ID == "" && err == nil {
		if id, err := r.kind().ID(scope, object.Name); err == nil {
			object.ID = id.String()
		}
	}
	object.Properties.DisplayName = attribute.StringOf(values, "display_name")
	object.Properties.Description = attribute.StringOf(values, "description")
	// An update may keep metadata that it leaves out, so none is sent as {}. Azure would echo that for parameters too,
	// which azurerm, given the state back, would plan to remove.
	object.Properties.Metadata = policyjson.NewObject(jsonOf(values, "metadata").Fields()...)
	object.Properties.Parameters = jsonOf(values, "parameters")
	return object
}

func (r resource) flattenObject(object policies.Object, held cty.Value) attribute.Map {
	id, _ := policies.ParseID(object.ID, r.kind()) // Import and conversion have checked it.
	scope, _ := r.scope.valueFor(id)
	name, managed := id.Name(), jsonOf(held, "metadata")
	if held.IsNull() {
		managed = object.Properties.Metadata // The configuration may hold any key.
	} else if spelt := attribute.StringOf(held, "name"); strings.EqualFold(spelt, name) {
		name = spelt
	}
	values := flattenCommon(object)
	if r.scope.optional {
		values[holdingSubscription] = attribute.StringValue(subscriptionOf(id))
	}
	return attribute.Merged(values, r.flatten(object, held), attribute.Map{
		"id":         cty.StringVal(id.String()),
		"name":       attribute.StringValue(name),
		"metadata":   jsonValue(policyjson.ManagedMetadata(object.Properties.Metadata, managed)),
		r.scope.name: attribute.StringValue(scope),
	})
}

func flattenCommon(object policies.Object) attribute.Map {
	p := object.Properties
	values := attribute.Map{
		"name":         attribute.StringValue(object.Name),
		"display_name": attribute.StringValue(p.DisplayName),
		"description":  attribute.StringValue(p.Description),
		"parameters":   jsonValue(p.Parameters),
		"metadata":     jsonValue(policyjson.WithoutServerMetadata(p.Metadata)),
	}
	for name, value := range auditAttributes(p.Metadata) {
		values[name] = cty.StringVal(value)
	}
	return values
}

func auditAttributes(metadata policyjson.Value) map[string]string {
	audit := policyjson.AuditOf(metadata)
	return map[string]string{"created_by": audit.CreatedBy, "created_on": audit.CreatedOn, "updated_by": audit.UpdatedBy, "updated_on": audit.UpdatedOn}
}

func (r resource) parseID(value string) (policies.Object, error) {
	id, err := policies.ParseID(value, r.kind())
	switch {
	case err != nil:
	case policies.IsBuiltIn(id):
		err = fmt.Errorf("%s is built in, so it cannot be managed: refer to its ID, or read it with a data source", id)
	default:
		_, err = r.scope.valueFor(id)
	}
	return policies.Object{ID: id.String(), Name: id.Name()}, err
}

// create puts a definition or set that names no scope in the provider's subscription.
func (r resource) create(ctx context.Context, op *lifecycle.Operation[policies.Object]) {
	want := r.expandObject(op.Planned)
	if want.ID == "" {
		var err error
		if want, err = inDefaultSubscription(ctx, op.Client, r.kind(), want); err != nil {
			op.Fail(ctx, "create", want, err)
			return
		}
	}
	op.Create(ctx, want)
}

func (r resource) inUse(ctx context.Context, client *azure.Client, object policies.Object) string {
	if r.kind() != policies.Assignment {
		if users := policies.For(client).UsersOf(ctx, object.ResourceID()); len(users.IDs) > 0 {
			return describeUsers(users)
		}
	}
	return ""
}

func advice(_ context.Context, _ *azure.Client, _ policies.Object, err error) []string {
	inUse, isInUse := errors.AsType[*policies.InUseError](err)
	switch {
	case isInUse:
		return []string{describeUsers(inUse.Users), "Remove those references in an apply of their own. To replace it instead, " + newNameWayOut}
	case azure.HasCode(err, "InvalidPolicyParameterUpdate", "InvalidPolicySetParameterUpdate"):
		return []string{"Azure does not allow this change to its parameters in place. To make it, " + newNameWayOut}
	case errors.Is(err, policies.ErrOutOfScope):
		return []string{"Move the definition to a management group at or above this scope, or use it further down."}
	case azure.HasCode(err, "LinkedAuthorizationFailed"):
		return []string{"The signed-in identity needs Microsoft.ManagedIdentity/userAssignedIdentities/assign/action on the identity, as Managed Identity Operator has."}
	}
	return nil
}
