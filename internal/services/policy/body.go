package policy

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// request is built from the plan, not the configuration, so that apply sends what the user was shown.
func (r resource) request(planned, prior cty.Value) policies.Object {
	object := r.expand(planned)
	object.Properties.DisplayName = attribute.TextOf(planned, "display_name")
	object.Properties.Description = attribute.TextOf(planned, "description")
	object.Properties.Metadata = explicit(jsonOf(planned, "metadata"))
	// Azure echoes {}, which azurerm, given the state back, would plan to remove: for a set, by replacing it.
	if parameters := jsonOf(planned, "parameters"); !parameters.IsZero() || !jsonOf(prior, "parameters").IsZero() {
		object.Properties.Parameters = explicit(parameters)
	}
	return object
}

// explicit turns an absent document into {}, because an update may keep what it leaves out.
func explicit(document policyjson.Value) policyjson.Value {
	return policyjson.NewObject(document.Fields()...)
}

// differences returns what must be written to state for it to describe the object, in the held spelling where that
// means the same.
func (r resource) differences(id resourceid.ID, object policies.Object, held, state cty.Value) attribute.Values {
	metadata := object.Properties.Metadata
	configured := jsonOf(held, "metadata")
	if isImport(held) {
		configured = metadata // The configuration may hold any key.
	}
	scope, _ := r.scope.valueFor(id) // Import and conversion have checked it.
	fresh := merged(flattenCommon(object), r.flatten(object, held), attributes{
		"name":       textValue(id.Name()),
		"metadata":   jsonValue(policyjson.ManagedMetadata(metadata, configured)),
		r.scope.name: textValue(scope),
	})

	changed := attribute.Values{}
	for name, value := range fresh {
		value = r.spellings.settle(name, held.GetAttr(name), value)
		if state.IsNull() && !value.IsNull() || !state.IsNull() && !value.RawEquals(state.GetAttr(name)) {
			changed[name] = native(value)
		}
	}
	return changed
}

// isImport reports state that holds only an ID.
func isImport(state cty.Value) bool { return attribute.TextOf(state, "name") == "" }

func flattenCommon(object policies.Object) attributes {
	p := object.Properties
	values := attributes{
		"name":         textValue(object.Name),
		"display_name": textValue(p.DisplayName),
		"description":  textValue(p.Description),
		"parameters":   jsonValue(p.Parameters),
		"metadata":     jsonValue(policyjson.WithoutServerMetadata(p.Metadata)),
	}
	for name, text := range auditAttributes(p.Metadata) {
		values[name] = cty.StringVal(text)
	}
	return values
}

func auditAttributes(metadata policyjson.Value) map[string]string {
	audit := policyjson.AuditOf(metadata)
	return map[string]string{"created_by": audit.CreatedBy, "created_on": audit.CreatedOn, "updated_by": audit.UpdatedBy, "updated_on": audit.UpdatedOn}
}
