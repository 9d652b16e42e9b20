package lifecycle

import (
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

// save passes the recorded state to SDKv2, which by itself would store the planned one even after an error.
func (op *Operation[T]) save(d *schema.ResourceData) error {
	switch {
	case op.recorded == nil:
		d.Partial(!op.Planned.IsNull() && !op.Prior.IsNull())
		return nil
	case op.Gone():
		d.SetId("")
		return nil
	}
	d.SetId(op.recorded["id"].AsString())
	return attribute.Set(d, op.changedValues())
}

// keepsPrior reports that a refresh has nothing to save.
func (op *Operation[T]) keepsPrior() bool {
	return op.recorded == nil || !op.Gone() && op.recorded["id"].RawEquals(op.Prior.GetAttr("id")) && len(op.changedValues()) == 0
}

// changedValues are the recorded values that SDKv2 does not already hold.
func (op *Operation[T]) changedValues() attribute.Values {
	changed := attribute.Values{}
	for name := range op.resource.Fields {
		value, ok := op.recorded[name]
		if !ok {
			continue
		}
		value = op.resource.asRead(name, value)
		differsFrom := func(values cty.Value) bool { return !values.IsNull() && !value.RawEquals(values.GetAttr(name)) }
		if value.IsWhollyKnown() && (op.Prior.IsNull() && !value.IsNull() || differsFrom(op.Prior) || differsFrom(op.Planned)) {
			changed[name] = attribute.Native(value)
		}
	}
	return changed
}
