package adopt

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// The trees that this file compares differ only in the generated files, so they list the same modules in one order.

// verifyAdopted checks that each block to adopt reaches azscope, with the settings that azurerm had.
func (p *planner) verifyAdopted(original, onDisk, after *tfconfig.Module) []ModuleReport {
	var reports []ModuleReport
	modulesOnDisk, modulesAfter := onDisk.All(), after.All()
	for i, m := range original.All() {
		report := ModuleReport{Path: m.Path, Dir: filepath.ToSlash(m.Dir), Stays: map[string]int{}}
		for _, r := range m.Resources {
			if p.schemaOf(r) == nil && isAzurerm(m.SourceOf(r.Provider.Name)) {
				report.Stays[strings.TrimSuffix(r.Address(), "."+r.Name)]++
			}
		}
		for _, r := range p.toAdopt(m) {
			adopted := modulesAfter[i].Resource(r.Address())
			p.verifyBlock(m, r, modulesAfter[i], adopted)
			pending := modulesOnDisk[i].Resource(r.Address()).Provider != adopted.Provider
			report.Adopted = append(report.Adopted, Adopted{Address: r.Address(), From: r.Provider, To: adopted.Provider, Pending: pending})
		}
		reports = append(reports, report)
	}
	return reports
}

func (p *planner) verifyBlock(m *tfconfig.Module, r *tfconfig.Resource, moduleAfter *tfconfig.Module, adopted *tfconfig.Resource) {
	address := m.Address(r.Address())
	was, err := m.Resolve(r)
	if err != nil {
		p.fail(err)
		return
	}
	if was.Block != nil && was.Block.IsEmpty() && was.Module.Parent != nil {
		p.fail(tfconfig.Errorf(was.Block.Range, "this empty block asks for a configuration, and %s is passed none. Pass one, or delete the block", was.Module.Path))
		return
	}
	if was.Block == nil {
		p.note("This folder has no default provider block for azurerm. If it is a module that others call, run azscope-adopt -undo here, and adopt in their root modules.")
	}
	if !isAzscope(moduleAfter.SourceOf(adopted.Provider.Name)) {
		p.fail(tfconfig.Errorf(adopted.ProviderRange, "%s would stay with azurerm, because this file wins over %s. %s", address, overridesFile, readEarlier))
		return
	}
	for caller := moduleAfter; caller.Parent != nil; caller = caller.Parent {
		if p.overridesMap(caller) {
			p.fail(tfconfig.Errorf(caller.Call.ProvidersRange, "%s would not be passed azscope, because this file wins over %s. %s", caller.Path, overridesFile, readEarlier))
			return
		}
	}
	now, err := moduleAfter.Resolve(adopted)
	if err != nil {
		p.fail(err)
	} else if differing := p.differingSettings(was, now); len(differing) > 0 {
		p.fail(tfconfig.Errorf(r.Range, "%s would go from %s to %s, which may differ in %s. "+
			"Write them alike, or give your own azscope configuration an alias that azurerm does not use",
			address, describe(was), describe(now), strings.Join(differing, ", ")))
	}
}

const readEarlier = "Override files are read in the order of their names: rename it to sort earlier, or move the argument to the block itself"

// overridesMap is true if the user's override file sets the module's providers after the generated one has.
func (p *planner) overridesMap(m *tfconfig.Module) bool {
	generated := filepath.Join(m.Parent.Dir, overridesFile)
	return p.overriddenMaps[m.Path] && m.Call.ProvidersRange.Filename != generated
}

// verifyOwnResources checks that no block that the user gave to azscope gains or loses settings with the generated
// files. One that already uses a generated block follows it, as that follows azurerm's.
func (p *planner) verifyOwnResources(original, onDisk, after *tfconfig.Module) {
	modulesOnDisk, modulesAfter := onDisk.All(), after.All()
	for i, m := range original.All() {
		for _, r := range m.Resources {
			if !isAzscope(m.SourceOf(r.Provider.Name)) {
				continue
			}
			was, err := modulesOnDisk[i].Resolve(modulesOnDisk[i].Resource(r.Address()))
			if err != nil {
				continue // It had no configuration to keep.
			}
			now, err := modulesAfter[i].Resolve(modulesAfter[i].Resource(r.Address()))
			if err != nil {
				p.fail(err)
				continue
			}
			follows := !p.Undo && was.Block != nil && p.existing[was.Block.Range.Filename] != nil &&
				was.Module.Path == now.Module.Path && was.Block.Alias == cmp.Or(now.Block, &tfconfig.Provider{}).Alias
			if differing := p.differingSettings(was, now); len(differing) > 0 && !follows {
				p.fail(tfconfig.Errorf(r.Range, "%s, which is azscope's already, would go from %s to %s, which may differ in %s. "+
					"Write a provider block for azscope with the settings that it should have",
					m.Address(r.Address()), describe(was), describe(now), strings.Join(differing, ", ")))
			}
		}
	}
}

func describe(c tfconfig.Configuration) string {
	name := c.Source[strings.LastIndex(c.Source, "/")+1:]
	if c.Block == nil {
		return name + " with no provider block"
	}
	return "the " + name + " block at " + tfconfig.At(c.Block.Range)
}
