package tfconfig

import (
	"cmp"
	"slices"
)

// Configuration is the provider configuration that a reference leads to.
type Configuration struct {
	// Source is the provider's full address.
	Source string
	// Module holds Block, and gives its expressions their meaning.
	Module *Module
	// Block is nil for the empty default that the root module implies.
	Block *Provider
	// Instance is where and how an instance of a block with for_each was chosen.
	Instance string
}

// Resolve follows a resource's provider through the callers' providers maps, as the CLIs do when they build their graph. A
// default configuration that a map leaves out is still inherited, although their manuals say otherwise.
func (m *Module) Resolve(resource *Resource) (Configuration, error) {
	ref := resource.Provider
	found := Configuration{Source: m.SourceOf(ref.Name)}
	for found.Module = m; ; found.Module = found.Module.Parent {
		module := found.Module
		if ref.Index != "" {
			found.Instance += module.Path + withoutLayout(ref.Index)
		}
		found.Block = module.Block(found.Source, ref.Alias)
		passed, isPassed := module.Passed(found.Source, ref.Alias)
		switch {
		case isPassed && found.Block != nil && !found.Block.IsEmpty():
			return found, Errorf(found.Block.Range, "%s has its own configuration for %s, and is also passed one at %s. Remove one of them",
				module.Path, ref, At(module.Call.ProvidersRange))
		case isPassed:
			ref = passed
		case found.Block != nil, ref.Alias == "" && module.Parent == nil:
			return found, nil
		case ref.Alias != "":
			return found, Errorf(resource.ProviderRange, "%s uses %s, but %s neither configures %s nor is passed it",
				m.Address(resource.Address()), resource.Provider, cmp.Or(module.Path, "the root module"), ref)
		}
	}
}

// Passed gives the caller's name for a configuration that the module is passed.
func (m *Module) Passed(source, alias string) (Ref, bool) {
	if m.Call == nil {
		return Ref{}, false
	}
	i := slices.IndexFunc(m.Call.Providers, func(p Pass) bool { return m.SourceOf(p.InChild.Name) == source && p.InChild.Alias == alias })
	if i < 0 {
		return Ref{}, false
	}
	return m.Call.Providers[i].InParent, true
}
