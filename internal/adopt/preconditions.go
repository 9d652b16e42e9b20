package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// checkOriginal finds what in the user's own files would make an adoption wrong or doubtful.
func (p *planner) checkOriginal(root *tfconfig.Module) {
	p.findSource(root)
	for _, m := range root.All() {
		for _, call := range m.Calls {
			if call.Module == nil {
				advice := "Run init first, with the same TF_DATA_DIR"
				if len(p.existing) > 0 {
					advice = refetch
				}
				p.fail(tfconfig.Errorf(call.Range, "module %q is not installed. %s", call.Name, advice))
			}
		}
		for _, r := range m.Resources {
			if source := m.SourceOf(r.Provider.Name); p.schemaOf(r) != nil && !isAzurerm(source) && !isAzscope(source) {
				p.fail(tfconfig.Errorf(r.ProviderRange, "%s belongs to the provider %q, which may sign in or keep state in another way than hashicorp/azurerm. "+
					"If it does not, give the block provider = azscope yourself", r.Address(), cmp.Or(m.Required[r.Provider.Name].Source, r.Provider.Name)))
			}
		}
		for _, r := range p.toAdopt(m) {
			p.checkArguments(r)
			for _, block := range m.Imports {
				if block.To == r.Address() {
					p.fail(tfconfig.Errorf(block.ProviderRange, "an import block's provider must be its resource's, and no file can override it. "+
						"Delete this line: the import then follows %s", r.Address()))
				}
			}
		}
	}
	if p.takesPart(root) {
		p.checkTests(root)
	}
}

// findSource takes azscope's address from the configuration, where that names one.
func (p *planner) findSource(root *tfconfig.Module) {
	var first tfconfig.Requirement
	for _, m := range root.All() {
		for _, name := range slices.Sorted(maps.Keys(m.Required)) {
			switch required := m.Required[name]; {
			case required.Source == "" || !isAzscope(m.SourceOf(name)):
			case first.Source == "":
				first = required
			case !strings.EqualFold(first.Source, required.Source):
				p.fail(tfconfig.Errorf(required.Range, "azscope's source is %q here, and %q at %s. Make them the same",
					required.Source, first.Source, tfconfig.At(first.Range)))
			}
		}
	}
	p.source = cmp.Or(first.Source, p.Azscope.Source)
}

// checkTests stops where a test mocks azurerm or aims it elsewhere, since azscope would then reach the real tenant.
func (p *planner) checkTests(root *tfconfig.Module) {
	files, err := p.loader.TestFiles(p.cli)
	p.fail(err)
	expectTwins := func(replaced map[tfconfig.Ref]hcl.Range, advice string) {
		for _, ref := range slices.SortedFunc(maps.Keys(replaced), func(a, b tfconfig.Ref) int { return cmp.Compare(a.String(), b.String()) }) {
			if _, hasTwin := replaced[tfconfig.Ref{Name: p.localName(root), Alias: ref.Alias}]; isAzurerm(root.SourceOf(ref.Name)) && !hasTwin {
				p.fail(tfconfig.Errorf(replaced[ref], "this test replaces azurerm's configuration and not azscope's, so it would reach the real tenant. %s", advice))
			}
		}
	}
	for _, file := range files {
		blocks := map[tfconfig.Ref]hcl.Range{}
		for _, block := range file.Providers {
			source := root.SourceOf(block.Name)
			changesNothing := isAzurerm(source) && !block.IsMock && len(p.settings(block))+len(p.settings(root.Block(source, block.Alias))) == 0
			if !changesNothing {
				blocks[tfconfig.Ref{Name: block.Name, Alias: block.Alias}] = block.Range
			}
		}
		expectTwins(blocks, "Give it a matching provider or mock_provider block for azscope")
		for _, run := range file.Calls {
			passed := map[tfconfig.Ref]hcl.Range{}
			for _, pass := range run.Providers {
				passed[pass.InChild] = run.ProvidersRange
			}
			expectTwins(passed, "Pass azscope in this map too")
		}
	}
}

// checkOneName stops where a provider block may or may not count: the CLIs pick one of a provider's local names at
// random, and ignore the blocks under the others.
func (p *planner) checkOneName(m *tfconfig.Module, block *tfconfig.Provider) {
	for _, name := range slices.Sorted(maps.Keys(m.Required)) {
		if name != block.Name && m.SourceOf(name) == m.SourceOf(block.Name) {
			p.fail(tfconfig.Errorf(block.Range, "this provider is also required as %q at %s, so its block may be ignored. Keep one name",
				name, tfconfig.At(m.Required[name].Range)))
		}
	}
}
