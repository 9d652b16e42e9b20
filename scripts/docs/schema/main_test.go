package main

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

func withAttributes(names ...string) *tfjson.Schema {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for _, name := range names {
		block.Attributes[name] = &tfjson.SchemaAttribute{}
	}
	return &tfjson.Schema{Block: block}
}

func TestAliasesBecomeLinesOnTheirResourcesPage(t *testing.T) {
	resources := map[string]*tfjson.Schema{
		"azscope_thing":   withAttributes("name", "scope"),
		"azurerm_same":    withAttributes("name", "scope"),
		"azurerm_swapped": withAttributes("name", "resource_id"),
		"azurerm_larger":  withAttributes("name", "scope", "tags"),
		"azurerm_smaller": withAttributes("name"),
	}
	err := foldAliases(resources, map[string][]string{"azscope_thing": {"azurerm_same", "azurerm_swapped", "azurerm_larger", "azurerm_smaller"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(resources) != 1 {
		t.Errorf("%d pages are left, want 1", len(resources))
	}
	want := "\n- `azurerm_same`" +
		"\n- `azurerm_swapped`, which has `resource_id` in place of `scope`" +
		"\n- `azurerm_larger`, which also has `tags`" +
		"\n- `azurerm_smaller`, which lacks `scope`"
	if got := resources["azscope_thing"].Block.Description; !strings.HasSuffix(got, want) {
		t.Errorf("the description is\n%s\nwant it to end with%s", got, want)
	}
}

func TestAnAliasThatNoPageNamesIsAnError(t *testing.T) {
	err := foldAliases(map[string]*tfjson.Schema{"azurerm_orphan": withAttributes()}, nil)
	if err == nil || !strings.Contains(err.Error(), "azurerm_orphan") {
		t.Errorf("got %v, want an error that names the alias", err)
	}
}
