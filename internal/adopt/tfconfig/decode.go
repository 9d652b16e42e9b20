package tfconfig

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	typeAndName = []string{"type", "name"}
	justName    = []string{"name"}
	fileSchema  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"},
		{Type: "import"},
		{Type: "provider", LabelNames: justName},
		{Type: "module", LabelNames: justName},
		{Type: "variable", LabelNames: justName},
		{Type: "check", LabelNames: justName},
		{Type: "resource", LabelNames: typeAndName},
		{Type: "data", LabelNames: typeAndName},
		{Type: "ephemeral", LabelNames: typeAndName},
	}}
)

// decoder adds one file to a module. An override file's block changes the one that is there: each argument replaces
// its namesake whole, a providers map and an entry of required_providers included.
type decoder struct {
	File
	module   *Module
	problems []error
}

func (m *Module) decode() error {
	var problems []error
	for _, overrides := range []bool{false, true} {
		for _, file := range m.Files {
			if file.override == overrides {
				d := decoder{File: file, module: m}
				d.blocks(file.Body, fileSchema)
				problems = append(problems, d.problems...)
			}
		}
	}
	return errors.Join(problems...)
}

func (d *decoder) check(diags hcl.Diagnostics) { d.problems = append(d.problems, FirstError(diags)) }

func (d *decoder) argument(body hcl.Body, name string) *hcl.Attribute {
	content, _, diags := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	d.check(diags)
	return content.Attributes[name]
}

func (d *decoder) reference(expr hcl.Expression) Ref {
	ref, err := d.ref(expr)
	d.problems = append(d.problems, err)
	return ref
}

func (d *decoder) blocks(body hcl.Body, schema *hcl.BodySchema) {
	content, _, diags := body.PartialContent(schema)
	d.check(diags)
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			d.blocks(block.Body, &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}})
		case "check":
			d.blocks(block.Body, &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "data", LabelNames: typeAndName}}})
		case "required_providers":
			d.requirements(block)
		case "provider", "mock_provider":
			d.provider(block)
		case "module", "run":
			d.call(block)
		case "variable":
			d.module.Variables = append(d.module.Variables, block.Labels[0])
		case "import":
			if to, provider := d.argument(block.Body, "to"), d.argument(block.Body, "provider"); to != nil && provider != nil {
				address, _, _ := strings.Cut(d.bareSource(to.Expr), "[")
				d.module.Imports = append(d.module.Imports, Import{To: strings.TrimSpace(address), ProviderRange: provider.Range})
			}
		default:
			d.resource(block)
		}
	}
}

func (d *decoder) requirements(block *hcl.Block) {
	entries, diags := block.Body.JustAttributes()
	d.check(diags)
	for name, entry := range entries {
		required := Requirement{Range: entry.Range}
		required.Version, _ = constantString(entry.Expr) // The form from before Terraform 0.13.
		pairs, _ := hcl.ExprMap(entry.Expr)
		for _, pair := range pairs {
			value, isString := constantString(pair.Value)
			switch key := d.bareSource(pair.Key); {
			case key == "configuration_aliases":
				aliases, diags := hcl.ExprList(pair.Value)
				d.check(diags)
				for _, alias := range aliases {
					required.Aliases = append(required.Aliases, d.reference(alias).Alias)
				}
			case !isString:
				d.problems = append(d.problems, Errorf(pair.Value.Range(), "the %s of provider %s must be a constant string", key, name))
			case key == "source":
				required.Source = value
			case key == "version":
				required.Version = value
			}
		}
		d.module.Required[name] = required
	}
}

func (d *decoder) provider(block *hcl.Block) {
	given := &Provider{Name: block.Labels[0], Arguments: map[string]Argument{}, Blocks: map[string]hcl.Range{}, Range: block.DefRange}
	given.IsMock = block.Type == "mock_provider"
	if alias := d.argument(block.Body, "alias"); alias != nil {
		var isString bool
		if given.Alias, isString = constantString(alias.Expr); !isString || !hclsyntax.ValidIdentifier(given.Alias) {
			d.problems = append(d.problems, Errorf(alias.Range, "an alias must be a name in quotes"))
		}
	}
	provider := find(d.module.Providers, func(p *Provider) bool { return p.Name == given.Name && p.Alias == given.Alias })
	if provider == nil || !d.override {
		provider = given
		d.module.Providers = append(d.module.Providers, provider)
	}

	attributes, diags := block.Body.JustAttributes()
	if native, isNative := block.Body.(*hclsyntax.Body); isNative {
		for _, nested := range native.Blocks {
			name := nested.Type
			if name == "dynamic" && len(nested.Labels) > 0 {
				name = nested.Labels[0]
			}
			provider.Blocks[name] = nested.DefRange()
		}
	} else {
		d.check(diags) // In native syntax they only say that there are nested blocks.
	}
	for name, attribute := range attributes {
		// OpenTofu ignores for_each in an override.
		if name != "alias" && (name != "for_each" || provider == given) {
			provider.Arguments[name] = Argument{Source: d.Source(attribute.Expr), Range: attribute.Range}
		}
	}
}

func (d *decoder) resource(block *hcl.Block) {
	implied, _, _ := strings.Cut(block.Labels[0], "_")
	resource := &Resource{
		Mode: block.Type, Type: block.Labels[0], Name: block.Labels[1],
		Provider: Ref{Name: implied}, ProviderRange: block.DefRange, Range: block.DefRange,
	}
	if d.override {
		resource = d.module.Resource(resource.Address())
	} else {
		d.module.Resources = append(d.module.Resources, resource)
	}
	if resource == nil {
		return // An override of nothing, which the CLI reports.
	}
	resource.Bodies = append(resource.Bodies, block.Body)
	if provider := d.argument(block.Body, "provider"); provider != nil {
		resource.Provider, resource.ProviderRange = d.reference(provider.Expr), provider.Range
	}
}

func (d *decoder) call(block *hcl.Block) {
	call := &Call{Name: block.Labels[0], ProvidersRange: block.DefRange, Range: block.DefRange}
	if d.override {
		call = find(d.module.Calls, func(c *Call) bool { return c.Name == block.Labels[0] })
	} else {
		d.module.Calls = append(d.module.Calls, call)
	}
	if call == nil {
		return
	}
	call.Bodies = append(call.Bodies, block.Body)
	if source := d.argument(block.Body, "source"); source != nil {
		call.Source, _ = constantString(source.Expr) // What an expression gives is in init's manifest.
	}
	providers := d.argument(block.Body, "providers")
	if providers == nil {
		return
	}
	pairs, diags := hcl.ExprMap(providers.Expr)
	d.check(diags)
	if len(pairs) > 0 { // An empty map overrides nothing.
		call.Providers, call.ProvidersRange = nil, providers.Range
	}
	for _, pair := range pairs {
		call.Providers = append(call.Providers, Pass{InChild: d.reference(pair.Key), InParent: d.reference(pair.Value)})
	}
}
