package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// part is one thing in a schema that a configuration can depend on: a type, block, attribute, function or parameter.
type part struct {
	parent, shape                 string
	settable, required, sensitive bool
	version, maxItems             uint64
}

// parts are keyed by path, such as "resource azscope_role_definition.permissions.actions".
type parts map[string]part

func partsOf(schema *tfjson.ProviderSchema) parts {
	all := parts{}
	all.addSchema("provider", schema.ConfigSchema)
	for name, resource := range schema.ResourceSchemas {
		all.addSchema("resource "+name, resource)
	}
	for name, source := range schema.DataSourceSchemas {
		all.addSchema("data source "+name, source)
	}
	for name, function := range schema.Functions {
		path := "function " + name
		all[path] = part{}
		all.addValue(path, "result", function.ReturnType, part{})
		for i, parameter := range function.Parameters {
			all.addValue(path, fmt.Sprint(i), parameter.Type, part{settable: true, required: true})
		}
		if function.VariadicParameter != nil {
			all.addValue(path, "variadic", function.VariadicParameter.Type, part{settable: true})
		}
	}
	return all
}

func (p parts) addSchema(path string, schema *tfjson.Schema) {
	p[path] = part{version: schema.Version}
	p.addBlock(path, schema.Block)
}

func (p parts) addBlock(path string, block *tfjson.SchemaBlock) {
	for name, a := range block.Attributes {
		p.addValue(path, name, a.AttributeType, part{settable: a.Required || a.Optional, required: a.Required, sensitive: a.Sensitive})
	}
	for name, b := range block.NestedBlocks {
		p[path+"."+name] = part{parent: path, shape: string(b.NestingMode) + " block", settable: true, required: b.MinItems > 0, maxItems: b.MaxItems}
		p.addBlock(path+"."+name, b.Block)
	}
}

// addValue makes each field of an object a part, so that a result may gain fields. An argument needs all of its own.
func (p parts) addValue(parent, name string, valueType cty.Type, value part) {
	path := parent + "." + name
	value.parent, value.shape = parent, valueType.FriendlyName()
	p[path] = value
	for valueType.IsCollectionType() {
		valueType = valueType.ElementType()
	}
	if valueType.IsObjectType() {
		for field, fieldType := range valueType.AttributeTypes() {
			p.addValue(path, field, fieldType, part{settable: value.settable, required: value.settable})
		}
	}
}

// breakingChanges lists what would stop a configuration or a state of the release from working.
func breakingChanges(released, current *tfjson.ProviderSchema) (changes []string) {
	before, after := partsOf(released), partsOf(current)
	for path, was := range before {
		switch now, kept := after[path]; {
		case !kept:
			changes = append(changes, path+" is lost")
		case now.shape != was.shape:
			changes = append(changes, fmt.Sprintf("%s was a %s, and is now a %s", path, was.shape, now.shape))
		case was.settable && !now.settable:
			changes = append(changes, path+" can no longer be set")
		case now.required && !was.required:
			changes = append(changes, path+" has become required")
		case now.sensitive && !was.sensitive:
			changes = append(changes, path+" has become sensitive, which fails an output that shows it")
		case now.maxItems > 0 && (was.maxItems == 0 || now.maxItems < was.maxItems):
			changes = append(changes, path+" allows fewer blocks")
		case now.version < was.version:
			changes = append(changes, path+" has a lower schema version")
		}
	}
	for path, now := range after {
		_, wasReleased := before[path]
		if _, inReleased := before[now.parent]; inReleased && !wasReleased && now.required {
			changes = append(changes, path+" is new and required")
		}
	}
	return slices.Sorted(slices.Values(changes))
}

func TestBreakingChangesAreToldFromAdditions(t *testing.T) {
	const frozen release = "testdata/releases/f03bf18"
	type schema = *tfjson.ProviderSchema
	role := func(s schema) *tfjson.SchemaBlock { return s.ResourceSchemas["azscope_role_definition"].Block }
	for name, test := range map[string]struct {
		edit func(schema)
		want string
	}{
		"an optional argument and a type are added": {func(s schema) {
			role(s).Attributes["extra"] = &tfjson.SchemaAttribute{AttributeType: cty.String, Optional: true}
			s.ResourceSchemas["azscope_extra"] = s.ResourceSchemas["azscope_role_definition"]
		}, ""},
		"an alias goes":            {func(s schema) { delete(s.ResourceSchemas, "azurerm_role_definition") }, "resource azurerm_role_definition is lost"},
		"a data source goes":       {func(s schema) { delete(s.DataSourceSchemas, "azscope_client_config") }, "azscope_client_config is lost"},
		"a function goes":          {func(s schema) { delete(s.Functions, "resource_id") }, "function resource_id is lost"},
		"a provider argument goes": {func(s schema) { delete(s.ConfigSchema.Block.Attributes, "tenant_id") }, "provider.tenant_id is lost"},
		"a block goes":             {func(s schema) { delete(role(s).NestedBlocks, "timeouts") }, "timeouts is lost"},
		"a nested argument goes":   {func(s schema) { delete(role(s).NestedBlocks["permissions"].Block.Attributes, "actions") }, "permissions.actions is lost"},
		"a field of a result goes": {func(s schema) { s.Functions["parse_resource_id"].ReturnType = cty.EmptyObject }, "parse_resource_id.result."},
		"a list becomes a set":     {func(s schema) { role(s).Attributes["assignable_scopes"].AttributeType = cty.Set(cty.String) }, "now a set of string"},
		"a block is retyped":       {func(s schema) { role(s).NestedBlocks["permissions"].NestingMode = "set" }, "now a set block"},
		"a parameter is retyped":   {func(s schema) { s.Functions["resource_id"].Parameters[1].Type = cty.Number }, "resource_id.1 was a string"},
		"an argument is read-only": {func(s schema) { role(s).Attributes["description"].Optional = false }, "can no longer be set"},
		"an argument is required":  {func(s schema) { role(s).Attributes["description"].Required = true }, "description has become required"},
		"a block is required":      {func(s schema) { role(s).NestedBlocks["permissions"].MinItems = 1 }, "permissions has become required"},
		"a block is limited":       {func(s schema) { role(s).NestedBlocks["permissions"].MaxItems = 1 }, "fewer blocks"},
		"a value is sensitive":     {func(s schema) { role(s).Attributes["name"].Sensitive = true }, "sensitive"},
		"a required one is added":  {func(s schema) { role(s).Attributes["extra"] = role(s).Attributes["name"] }, "extra is new and required"},
		"a version drops":          {func(s schema) { s.ResourceSchemas["azurerm_role_definition"].Version = 0 }, "lower schema version"},
	} {
		t.Run(name, func(t *testing.T) {
			edited := frozen.schema(t)
			test.edit(edited)
			got := strings.Join(breakingChanges(frozen.schema(t), edited), "\n")
			if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
