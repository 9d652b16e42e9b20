package lifecycle

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// asRead gives an attribute's value as expressions are to read it. Under an alias, one that is left out is "" or [], as in
// azurerm. Inside a block that holds under every name, since SDKv2's first refresh would make it so.
func (r *Resource[T]) asRead(name string, value cty.Value) cty.Value {
	omitted, isException := r.OmittedInAzurerm[name]
	switch {
	case !r.name.IsAlias() && value.IsNull():
		return value
	case r.name.IsAlias() && isException && (value.IsNull() || !omitted.IsNull() && value.RawEquals(cty.StringVal(""))):
		return omitted
	}
	filled, _ := emptyForNull(value)
	return filled
}

// emptyForNull rebuilds only what holds a null, since a set of a thousand blocks is slow to build.
func emptyForNull(value cty.Value) (_ cty.Value, changed bool) {
	fill := func(inner cty.Value) cty.Value {
		filled, differs := emptyForNull(inner)
		changed = changed || differs
		return filled
	}
	switch ty := value.Type(); {
	case !value.IsKnown():
	case value.IsNull() && ty == cty.String:
		return cty.StringVal(""), true
	case value.IsNull() && ty.IsListType():
		return cty.ListValEmpty(ty.ElementType()), true
	case value.IsNull() && ty.IsSetType():
		return cty.SetValEmpty(ty.ElementType()), true
	case value.IsNull():
	case ty.IsObjectType():
		fields := value.AsValueMap()
		for name, field := range fields {
			fields[name] = fill(field)
		}
		return cty.ObjectVal(fields), changed
	case ty.IsCollectionType() && ty.ElementType().IsObjectType():
		if blocks := attribute.Each(value.AsValueSlice(), fill); changed && ty.IsSetType() {
			return cty.SetVal(blocks), true
		} else if changed {
			return cty.ListVal(blocks), true
		}
	}
	return value, false
}

// planOmitted plans what the apply will record for the arguments that are left out, so that dependants see one value.
func (r *Resource[T]) planOmitted(plan *protocol.Plan) {
	for name := range r.Fields {
		if !plan.Changes(name) {
			continue
		}
		planned := plan.Planned.GetAttr(name)
		switch value := r.asRead(name, planned); {
		case plan.Creating():
			plan.Set(name, value)
		case !value.RawEquals(planned):
			plan.Set(name, r.Spellings.keepPriorSpelling(name, plan.Prior.GetAttr(name), value))
		}
	}
}
