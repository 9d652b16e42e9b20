package protocol

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// ObeyReadTimeout makes a data source's timeouts block count. SDKv2 validates the block, and then allows every read
// 20 minutes.
func ObeyReadTimeout(source *schema.Resource) {
	if source.Timeouts == nil {
		return
	}
	read := source.ReadContext
	source.ReadContext = nil
	source.ReadWithoutTimeout = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		ctx, cancel, err := withReadTimeout(ctx, source, d.GetRawConfig())
		if err != nil {
			return diag.FromErr(err)
		}
		defer cancel()
		return read(ctx, d, meta)
	}
}

// KeepArguments has a data source return each argument as it was given. When a read waits for apply, Terraform has
// planned its dependants with those values, and fails them if they differ.
func KeepArguments(source *schema.Resource) {
	read := source.ReadContext
	source.ReadContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		diags := read(ctx, d, meta)
		for name, field := range source.Schema {
			if given := d.GetRawConfig().GetAttr(name); !diags.HasError() && field.Computed && field.Type == schema.TypeString && !given.IsNull() {
				diags = append(diags, diag.FromErr(d.Set(name, given.AsString()))...)
			}
		}
		return diags
	}
}
