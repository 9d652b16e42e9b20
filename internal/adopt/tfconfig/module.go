package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Module is one call of a folder's configuration, with its override files merged in. A folder that is called twice
// is two modules.
type Module struct {
	// Path is the module's address without instance keys, such as module.a.module.b, and empty for the root.
	Path string
	Dir  string
	// Downloaded is true of a copy that init made, which no other root module uses.
	Downloaded bool
	Parent     *Module
	// Call is the block in Parent.
	Call *Call

	Files     []File
	Required  map[string]Requirement // by local name
	Providers []*Provider
	Resources []*Resource
	Calls     []*Call
	Variables []string
	Imports   []Import

	cli CLI
}

// Requirement is an entry of required_providers.
type Requirement struct {
	Source, Version string
	Aliases         []string
	Range           hcl.Range
}

// Provider is a provider block.
type Provider struct {
	Name, Alias string
	IsMock      bool
	// Arguments has for_each too, and in JSON the nested blocks.
	Arguments map[string]Argument
	// Blocks has the types of the nested blocks.
	Blocks map[string]hcl.Range
	Range  hcl.Range
}

// IsEmpty tells the old way for a child module to ask for a configuration.
func (p *Provider) IsEmpty() bool { return len(p.Arguments)+len(p.Blocks) == 0 }

// Argument is an argument of a provider block.
type Argument struct {
	// Source is the expression, in native syntax.
	Source string
	Range  hcl.Range
}

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Mode, Type, Name string
	Provider         Ref
	// ProviderRange is the provider argument that counts or, without one, the block's first line.
	ProviderRange hcl.Range
	// Bodies are the block's and its overrides'.
	Bodies []hcl.Body
	Range  hcl.Range
}

// Address is the resource's address within its module.
func (r *Resource) Address() string {
	return strings.TrimPrefix(r.Mode+"."+r.Type+"."+r.Name, "resource.")
}

// Call is a module block.
type Call struct {
	Name, Source string
	Providers    []Pass
	// ProvidersRange is the providers argument that counts or, without one, the block's first line.
	ProvidersRange hcl.Range
	Bodies         []hcl.Body
	Range          hcl.Range
	// Module is nil if it is not installed.
	Module *Module
}

// Pass is an entry of a module block's providers map.
type Pass struct{ InChild, InParent Ref }

// Import is an import block that names a provider.
type Import struct {
	To            string
	ProviderRange hcl.Range
}

// Address puts the module's path before an address within it.
func (m *Module) Address(within string) string { return strings.TrimPrefix(m.Path+"."+within, ".") }

// All lists the module and everything beneath it, callers first.
func (m *Module) All() []*Module {
	all := []*Module{m}
	for _, call := range m.Calls {
		if call.Module != nil {
			all = append(all, call.Module.All()...)
		}
	}
	return all
}

// SourceOf gives the full address of the provider that a local name stands for.
func (m *Module) SourceOf(name string) string {
	source := m.Required[name].Source
	if source == "" {
		source = name
	}
	parts := strings.Split(strings.ToLower(source), "/")
	defaults := []string{m.cli.Registry, "hashicorp"}
	return strings.Join(slices.Concat(defaults[:max(0, 3-len(parts))], parts), "/")
}

// Block finds the module's own block for a provider, given by its full address.
func (m *Module) Block(source, alias string) *Provider {
	return find(m.Providers, func(p *Provider) bool { return m.SourceOf(p.Name) == source && p.Alias == alias })
}

func find[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

// Resource finds a block by its address within the module.
func (m *Module) Resource(address string) *Resource {
	return find(m.Resources, func(r *Resource) bool { return strings.HasSuffix(address, r.Name) && r.Address() == address })
}
