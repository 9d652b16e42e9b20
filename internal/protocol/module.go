package protocol

import (
	"github.com/google/uuid"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Terraform tells a provider nothing of lifecycle blocks. A module that promises to assign before it removes says so in
// its provider_meta block, and the provider then refuses the plans in which Terraform would not keep to that order.

const keepsOrder = "assigns_before_removing"

// ModuleSchema is that of the provider_meta block.
func ModuleSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{keepsOrder: {Type: schema.TypeBool, Optional: true,
		Description: "Set it in a module whose policy and role assignments have `create_before_destroy`. A plan then fails if Terraform would still remove an assignment before it creates the new one."}}
}

func moduleKeepsOrder(meta *tfprotov5.DynamicValue) bool {
	block, err := decode(meta, cty.Object(map[string]cty.Type{keepsOrder: cty.Bool})) // SDKv2 reports one that cannot be read.
	return err == nil && block.IsKnown() && !block.IsNull() && block.GetAttr(keepsOrder).RawEquals(cty.True)
}

// anApply stands in Private.OrderedBy for the run that wrote the resource, whose state is always saved.
const anApply = "apply"

type runID struct{ string }

func idOfRun(client *azure.Client) string {
	return azure.Service(client, func(*azure.Client) *runID { return &runID{uuid.NewString()} }).string
}

// OrderIsInState reports whether an earlier run has saved the resource's state under a module that keeps order.
// Terraform orders the delete of a removed instance by the create_before_destroy that its state has, not its block.
func (p *Plan) OrderIsInState() bool {
	return p.Private.OrderedBy != "" && p.Private.OrderedBy != idOfRun(p.Client)
}
