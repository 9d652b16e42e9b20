// Command schema turns the output of `terraform providers schema -json`, on standard input, into the schema that
// tfplugindocs documents. That tool assumes a public registry address and one prefix for all type names.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(in io.Reader, out io.Writer) error {
	var all tfjson.ProviderSchemas
	if err := json.NewDecoder(in).Decode(&all); err != nil {
		return fmt.Errorf("reading Terraform's schema: %w", err)
	}
	schema, found := all.Schemas[provider.Address]
	if !found {
		return fmt.Errorf("Terraform's schema lacks %s", provider.Address)
	}
	if err := foldAliases(schema.ResourceSchemas, provider.Aliases()); err != nil {
		return err
	}
	// The provider's only blocks are azurerm's, which it accepts and ignores. Their content would fill the page.
	schema.ConfigSchema.Block.NestedBlocks = nil
	all.Schemas = map[string]*tfjson.ProviderSchema{"azscope": schema}
	return json.NewEncoder(out).Encode(all)
}

// foldAliases replaces each alias's page with a line on the page of the resource that it stands for.
func foldAliases(resources map[string]*tfjson.Schema, aliases map[string][]string) error {
	unnamed := maps.Clone(resources)
	for name, names := range aliases {
		block := resources[name].Block
		block.Description += "\n\n## Adopting from azurerm\n\n" +
			"Add `provider = azscope` to an existing block of a type below, and azscope manages it under that name, with azurerm's ID. " +
			"A `moved` block renames it to `" + name + "`.\n"
		for _, alias := range names {
			block.Description += "\n- `" + alias + "`" + differences(block, resources[alias].Block)
			delete(unnamed, alias)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unnamed)) {
		if provider.IsAlias(name) {
			return fmt.Errorf("no page would name %s: add it to the MovesFrom of the resource that it stands for", name)
		}
	}
	maps.DeleteFunc(resources, func(name string, _ *tfjson.Schema) bool { return provider.IsAlias(name) })
	return nil
}

func differences(own, alias *tfjson.SchemaBlock) string {
	added, lacking := onlyIn(alias, own), onlyIn(own, alias)
	switch {
	case added != "" && lacking != "":
		return ", which has " + added + " in place of " + lacking
	case added != "":
		return ", which also has " + added
	case lacking != "":
		return ", which lacks " + lacking
	}
	return ""
}

func onlyIn(block, other *tfjson.SchemaBlock) string {
	var names []string
	for _, name := range members(block) {
		if !slices.Contains(members(other), name) {
			names = append(names, "`"+name+"`")
		}
	}
	return strings.Join(names, ", ")
}

func members(block *tfjson.SchemaBlock) []string {
	return append(slices.Sorted(maps.Keys(block.Attributes)), slices.Sorted(maps.Keys(block.NestedBlocks))...)
}
