package protocol

import (
	"context"
	"time"

	"github.com/hashicorp/go-cty/cty"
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
		limit := *source.Timeouts.Read
		if configured, err := cty.GetAttrPath("timeouts").GetAttr("read").Apply(d.GetRawConfig()); err == nil && !configured.IsNull() {
			if limit, err = time.ParseDuration(configured.AsString()); err != nil {
				return diag.FromErr(err)
			}
		}
		ctx, cancel := context.WithTimeout(ctx, limit)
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
