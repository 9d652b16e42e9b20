package adopt

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// unrelatedToSignIn are the arguments that have an effect, but none on the subscription, tenant or identity.
var unrelatedToSignIn = []string{"partner_id", "disable_correlation_request_id", "policy_api_version"}

// copyProviders gives azscope a block for each of azurerm's. The copy is in the same module, so its expressions have
// the same values, and what it leaves out comes from the same ARM_* variables.
func (p *planner) copyProviders(m *tfconfig.Module, name string) string {
	var copies strings.Builder
	for _, block := range blocksToCopy(m) {
		p.checkOneName(m, block)
		body := p.copyArguments(block, filepath.Join(m.Dir, additionsFile))
		switch {
		case m.Block(m.SourceOf(name), block.Alias) != nil: // The user's own block stands, if it proves to be the same.
			continue
		case body == "" && m.Parent != nil: // An empty block would ask the caller for a configuration.
			body = "features {}\n"
		case body == "" && block.Alias == "": // The root module implies it.
			continue
		}
		if block.Alias != "" {
			body = fmt.Sprintf("alias = %q\n", block.Alias) + body
		}
		fmt.Fprintf(&copies, "\nprovider %q {\n%s}\n", name, body)
	}
	return copies.String()
}

// blocksToCopy are the module's own configurations of azurerm. In a child module, an empty block is none.
func blocksToCopy(m *tfconfig.Module) []*tfconfig.Provider {
	return slices.DeleteFunc(slices.Clone(m.Providers), func(block *tfconfig.Provider) bool {
		return !isAzurerm(m.SourceOf(block.Name)) || m.Parent != nil && block.IsEmpty()
	})
}

func (p *planner) copyArguments(block *tfconfig.Provider, destination string) string {
	const unknown = "azscope does not know %s, so it cannot be sure to sign in as azurerm does. Remove it, if it has no effect"
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		if !slices.Contains(p.Azscope.NoEffect, name) {
			p.fail(tfconfig.Errorf(block.Blocks[name], unknown, "the block "+name))
		}
	}
	known := p.Azscope.Schema.Provider.Block.Attributes
	var body strings.Builder
	settings := p.settings(block)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		argument := settings[name]
		i := slices.IndexFunc(known, func(a *tfprotov5.SchemaAttribute) bool { return a.Name == name })
		switch {
		case i < 0 && name != "for_each":
			p.fail(tfconfig.Errorf(argument.Range, unknown, "the argument "+name))
		case i >= 0 && known[i].Sensitive:
			if isPrivate(p.loader.Abs(argument.Range.Filename)) {
				p.private[destination] = true
			}
			if isLiteral(argument.Source) {
				p.note("%s: %s is written out, and so is its copy in %s. Put it in a variable, or keep that file out of version control.",
					tfconfig.At(argument.Range), name, additionsFile)
			}
		}
		fmt.Fprintf(&body, "%s = %s\n", name, argument.Source)
	}
	return body.String()
}

func isLiteral(source string) bool {
	return strings.ContainsAny(source[:1], `"<`) && source != `""` && !strings.Contains(source, "${")
}

// settings are the arguments that azscope reads, or might have to.
func (p *planner) settings(block *tfconfig.Provider) map[string]tfconfig.Argument {
	if block == nil {
		return nil
	}
	settings := maps.Clone(block.Arguments)
	maps.DeleteFunc(settings, func(name string, _ tfconfig.Argument) bool {
		return name == "version" || slices.Contains(p.Azscope.NoEffect, name)
	})
	return settings
}

// differingSettings names what may lead two configurations to another subscription, tenant or identity.
func (p *planner) differingSettings(a, b tfconfig.Configuration) []string {
	ofA, ofB := p.settings(a.Block), p.settings(b.Block)
	var differing []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(ofA)), slices.Collect(maps.Keys(ofB))) {
		same := tfconfig.SameExpression(ofA[name].Source, ofB[name].Source) && (a.Module.Path == b.Module.Path || isLiteral(ofA[name].Source))
		if !same && !slices.Contains(unrelatedToSignIn, name) {
			differing = append(differing, name)
		}
	}
	if a.Instance != b.Instance {
		differing = append(differing, "the instance key")
	}
	return slices.Compact(slices.Sorted(slices.Values(differing)))
}
