package adopt

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// guard is a variable that each adopted local module needs to be true. Without it, a caller that has not been adopted,
// such as another root module, would hand the module's resources to whichever azscope configuration they happened to
// inherit. It has a default because an override file cannot supply a required argument.
const guard = "azscope_adopted"

const guardBlock = `
variable "` + guard + `" {
  description = "Set by azscope-adopt, once the caller gives azscope the settings that it gives azurerm."
  type        = bool
  default     = false

  validation {
    condition     = var.` + guard + `
    error_message = "This module's resources were handed to azscope, and this call may not give it azurerm's settings. Run azscope-adopt in the root module."
  }
}
`

const refetch = "Run azscope-adopt -undo, terraform get, azscope-adopt, and then init"

func (p *planner) generate(root *tfconfig.Module) {
	if p.takesPart(root) || p.wasAdopted(root) {
		p.generateModule(root)
	}
}

// wasAdopted is true if state may hold adopted objects whose blocks are gone. Without the root's provider blocks, the
// CLIs would delete those under an empty default configuration. A pipeline runs -undo first, so the lock file counts
// too, unless the user's own azscope resources explain it and have settled what the default configuration is.
func (p *planner) wasAdopted(root *tfconfig.Module) bool {
	lock, _ := os.ReadFile(p.loader.Abs(".terraform.lock.hcl")) // There may be none.
	return len(p.existing) > 0 || bytes.Contains(lock, []byte(`/azscope"`)) && !slices.ContainsFunc(root.All(), usesDefaultAzscope)
}

func usesDefaultAzscope(m *tfconfig.Module) bool {
	return slices.ContainsFunc(m.Resources, func(r *tfconfig.Resource) bool {
		found, err := m.Resolve(r)
		return err == nil && isAzscope(found.Source) && found.Module.Parent == nil && (found.Block == nil || found.Block.Alias == "")
	})
}

// generateModule returns the aliases that the module must be passed.
func (p *planner) generateModule(m *tfconfig.Module) (aliases []string) {
	name := p.localName(m)
	twin := func(ref tfconfig.Ref, source string) tfconfig.Ref {
		if block := m.Block(source, ref.Alias); ref.Alias != "" && m.Parent != nil && (block == nil || block.IsEmpty()) {
			aliases = append(aliases, ref.Alias)
		}
		ref.Name = name
		return ref
	}
	var overrides strings.Builder
	for _, r := range p.toAdopt(m) {
		fmt.Fprintf(&overrides, "\n%s %q %q {\nprovider = %s\n}\n", r.Mode, r.Type, r.Name, twin(r.Provider, m.SourceOf(r.Provider.Name)))
	}
	for _, call := range m.Calls {
		if p.takesPart(call.Module) {
			overrides.WriteString(p.overrideCall(call, twin))
		}
	}
	slices.Sort(aliases)
	aliases = slices.Compact(aliases)

	additions := p.copyProviders(m, name)
	if isGuarded(m) {
		additions += guardBlock
	}
	p.want(m, additionsFile, additions)
	p.want(m, overridesFile, p.requirement(m, name, aliases)+overrides.String())
	return aliases
}

func isGuarded(m *tfconfig.Module) bool { return m.Parent != nil && !m.Downloaded }

// overrideCall passes azscope wherever the call passes azurerm. It repeats the whole map, which an override replaces.
func (p *planner) overrideCall(call *tfconfig.Call, twin func(tfconfig.Ref, string) tfconfig.Ref) string {
	child := call.Module
	aliases, name := p.generateModule(child), p.localName(child)
	passes := slices.Clone(call.Providers)
	for _, pass := range call.Providers {
		source, inChild := child.SourceOf(pass.InChild.Name), tfconfig.Ref{Name: name, Alias: pass.InChild.Alias}
		isPassed := slices.ContainsFunc(passes, func(other tfconfig.Pass) bool { return other.InChild == inChild })
		if isAzurerm(source) && !isPassed && (inChild.Alias == "" || slices.Contains(aliases, inChild.Alias)) {
			passes = append(passes, tfconfig.Pass{InChild: inChild, InParent: twin(pass.InParent, source)})
		}
	}

	var body strings.Builder
	if isGuarded(child) {
		body.WriteString(guard + " = true\n")
		if !filepath.IsLocal(child.Dir) {
			p.note("%s is outside this root module. Any other root module that calls it fails until azscope-adopt has run there too.", filepath.ToSlash(child.Dir))
		}
	}
	if len(passes) > len(call.Providers) {
		p.overriddenMaps[child.Path] = true
		body.WriteString("providers = {\n")
		for _, pass := range passes {
			fmt.Fprintf(&body, "%s = %s\n", pass.InChild, pass.InParent)
		}
		body.WriteString("}\n")
		if child.Downloaded && !child.Parent.Downloaded {
			p.note("%s is passed azscope, which a fresh download of it does not declare, so init fails in a new clone or with -upgrade. %s.", child.Path, refetch)
		}
	}
	if body.Len() == 0 {
		return ""
	}
	p.checkCallArguments(call)
	return fmt.Sprintf("\nmodule %q {\n%s}\n", call.Name, &body)
}

// localName is the module's own name for azscope, if it has one.
func (p *planner) localName(m *tfconfig.Module) string {
	for _, name := range slices.Sorted(maps.Keys(m.Required)) {
		if isAzscope(m.SourceOf(name)) {
			return name
		}
	}
	if taken, isTaken := m.Required["azscope"]; isTaken {
		p.fail(tfconfig.Errorf(taken.Range, "the name azscope stands for the provider %q. Require azscope under another name", taken.Source))
	}
	return "azscope"
}

// requirement repeats what the module's own entry says, since an override replaces it.
func (p *planner) requirement(m *tfconfig.Module, name string, aliases []string) string {
	own := m.Required[name]
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Aliases, aliases))))
	if own.Source != "" && len(all) == len(own.Aliases) {
		return ""
	}
	entry := fmt.Sprintf("source = %q\n", p.source)
	if own.Version != "" {
		entry += fmt.Sprintf("version = %q\n", own.Version)
	}
	if len(all) > 0 {
		entry += fmt.Sprintf("configuration_aliases = [%s.%s]\n", name, strings.Join(all, ", "+name+"."))
	}
	return fmt.Sprintf("\nterraform {\nrequired_providers {\n%s = {\n%s}\n}\n}\n", name, entry)
}

func (p *planner) want(m *tfconfig.Module, name, blocks string) {
	path := filepath.Join(m.Dir, name)
	var content []byte
	if blocks != "" {
		content = hclwrite.Format([]byte(header + blocks))
		p.checkNameIsFree(path)
	}
	if other, isShared := p.wanted[path]; isShared && !bytes.Equal(other, content) {
		p.fail(tfconfig.Errorf(m.Call.Range, "another call of %s needs other overrides in it, because the modules beneath them differ. Run init -upgrade", filepath.ToSlash(m.Dir)))
	}
	p.wanted[path] = content
}
