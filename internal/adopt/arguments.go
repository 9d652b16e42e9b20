package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// Once a block is overridden, the CLIs ignore any argument in it that they do not know. So this file does their check.

func (p *planner) checkArguments(r *tfconfig.Resource) {
	meta := withArguments("count", "for_each", "provider", "depends_on")
	meta.Blocks = []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "connection"}, {Type: "provisioner", LabelNames: []string{"type"}}}
	for _, body := range r.Bodies {
		p.checkBody(r, body, p.schemaOf(r).Block, *meta)
	}
}

func (p *planner) checkBody(r *tfconfig.Resource, body hcl.Body, schema *tfprotov5.SchemaBlock, known hcl.BodySchema) {
	for _, attribute := range schema.Attributes {
		known.Attributes = append(known.Attributes, hcl.AttributeSchema{Name: attribute.Name})
	}
	nested := map[string]*tfprotov5.SchemaBlock{}
	for _, block := range schema.BlockTypes {
		nested[block.TypeName] = block.Block
		known.Blocks = append(known.Blocks, hcl.BlockHeaderSchema{Type: block.TypeName})
	}
	known.Blocks = append(known.Blocks, hcl.BlockHeaderSchema{Type: "dynamic", LabelNames: []string{"type"}})
	content, diags := body.Content(&known)
	p.failEach(diags, "azscope would ignore this part of "+r.Address())

	for _, block := range content.Blocks {
		switch {
		case nested[block.Type] != nil:
			p.checkBody(r, block.Body, nested[block.Type], hcl.BodySchema{})
		case block.Type != "dynamic":
		case nested[block.Labels[0]] == nil:
			p.fail(tfconfig.Errorf(block.DefRange, "azscope would ignore this part of %s. It has no %s block", r.Address(), block.Labels[0]))
		default:
			dynamic, _, _ := block.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "content"}}})
			for _, each := range dynamic.Blocks {
				p.checkBody(r, each.Body, nested[block.Labels[0]], hcl.BodySchema{})
			}
		}
	}
}

func (p *planner) checkCallArguments(call *tfconfig.Call) {
	known := withArguments(slices.Concat(call.Module.Variables,
		[]string{"source", "version", "count", "for_each", "providers", "depends_on", "ignore_nested_deprecations"})...)
	known.Blocks = []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "_"}}
	for _, body := range call.Bodies {
		_, diags := body.Content(known)
		p.failEach(diags, "module."+call.Name+" would ignore this")
	}
}

func (p *planner) failEach(diags hcl.Diagnostics, consequence string) {
	slices.SortFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	for _, d := range diags {
		p.fail(tfconfig.Errorf(*d.Subject, "%s. %s", consequence, d.Detail))
	}
}

func withArguments(names ...string) *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	for _, name := range names {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	return schema
}
