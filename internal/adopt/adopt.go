// Package adopt hands the azurerm resources of a root module, and of the modules that it calls, to azscope.
//
// It writes two files in a module, and they depend on nothing but the user's own files. One is an override file that
// sets each resource's provider. The other gives azscope a copy of each of azurerm's provider blocks. Before anything is
// written, the whole tree is read again with those files in place, and every resource must reach the settings that it
// reached before.
package adopt

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// Azscope is what adoption needs to know of the provider.
type Azscope struct {
	// Source is the address to require, unless the configuration already names another for azscope.
	Source string
	Schema *tfprotov5.GetProviderSchemaResponse
	// NoEffect names the parts of azurerm's provider block that need no copy.
	NoEffect []string
}

// Options say what to plan.
type Options struct {
	Azscope Azscope
	// Dir is the root module, and DataDir the value of TF_DATA_DIR.
	Dir, DataDir string
	// CLIs are those that may run the configuration. They must all need the same files.
	CLIs []tfconfig.CLI
	Undo bool
}

// Plan is what a run found, and the changes to files that it would make.
type Plan struct {
	Modules []ModuleReport
	// Notes are for a person to look at. They stop nothing.
	Notes   []string
	Changes []Change
}

// ModuleReport says what becomes of one module's blocks.
type ModuleReport struct {
	Path, Dir string
	Adopted   []Adopted
	// Stays counts the blocks that stay with azurerm, by type.
	Stays map[string]int
}

// Adopted is a block that goes to azscope.
type Adopted struct {
	Address  string
	From, To tfconfig.Ref
	// Pending is true if the files on disk still leave it with azurerm.
	Pending bool
}

// NewPlan reads the configuration, and writes nothing.
func NewPlan(options Options) (*Plan, error) {
	loader, err := tfconfig.NewLoader(options.Dir, options.DataDir)
	if err != nil {
		return nil, err
	}
	var plans []*Plan
	var failures []error
	var outcomes []string
	for _, cli := range options.CLIs {
		p := planner{
			Options: options, loader: loader, cli: cli,
			existing: map[string][]byte{}, wanted: map[string][]byte{}, private: map[string]bool{}, overriddenMaps: map[string]bool{},
		}
		plan, err := p.plan()
		if err != nil {
			failures, outcomes = append(failures, err), append(outcomes, fmt.Sprintf("With -cli %s: %v", cli.Name, err))
		} else {
			plans = append(plans, plan)
		}
	}
	switch {
	case len(plans) == 0 && failures[0].Error() == failures[len(failures)-1].Error():
		return nil, failures[0]
	case len(failures) == 0 && slices.EqualFunc(plans[0].Changes, plans[len(plans)-1].Changes, Change.equal):
		return plans[0], nil
	}
	const differ = "Terraform and OpenTofu read this configuration differently, because of .tofu files or a provider source that names a registry. " +
		"Say which of them runs it, with -cli terraform or -cli tofu"
	return nil, errors.New(strings.Join(append([]string{differ}, outcomes...), "\n"))
}

// planner plans for one CLI.
type planner struct {
	Options
	loader *tfconfig.Loader
	cli    tfconfig.CLI
	// source is azscope's address as the configuration writes it.
	source string
	// existing and wanted are the generated files, by path.
	existing, wanted map[string][]byte
	// private has the path of each wanted file that only its owner may read.
	private map[string]bool
	// overriddenMaps has the path of each module whose providers map is to gain azscope.
	overriddenMaps map[string]bool
	notes          []string
	problems       []error
}

func (p *planner) fail(err error) {
	if err != nil && !slices.ContainsFunc(p.problems, func(known error) bool { return known.Error() == err.Error() }) {
		p.problems = append(p.problems, err)
	}
}

func (p *planner) note(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *planner) plan() (*Plan, error) {
	onDisk, err := p.loader.Load(p.cli, nil)
	if err != nil {
		return nil, err
	}
	if len(onDisk.Files) == 0 {
		return nil, errors.New("there is no configuration file here. Run it in a root module")
	}
	if err := p.readGenerated(onDisk); err != nil {
		return nil, err
	}
	overlay := tfconfig.Overlay{}
	for path := range p.existing {
		overlay[path] = nil
	}
	original, err := p.loader.Load(p.cli, overlay)
	if err != nil {
		return nil, err
	}

	if !p.Undo {
		p.checkOriginal(original)
		if len(p.problems) == 0 {
			p.generate(original)
		}
		if len(p.problems) > 0 {
			return nil, errors.Join(p.problems...)
		}
	}
	maps.Copy(overlay, p.wanted)
	after, err := p.loader.Load(p.cli, overlay)
	if err != nil {
		return nil, err
	}
	p.verifyOwnResources(original, onDisk, after)
	plan := &Plan{Changes: p.changes(original)}
	if !p.Undo {
		plan.Modules = p.verifyAdopted(original, onDisk, after)
		p.noteDifferences(original)
	}
	plan.Notes = p.notes
	return plan, errors.Join(p.problems...)
}

// schemaOf is nil for a block that azscope does not serve under azurerm's name.
func (p *planner) schemaOf(r *tfconfig.Resource) *tfprotov5.Schema {
	switch {
	case !strings.HasPrefix(r.Type, "azurerm_"):
		return nil
	case r.Mode == "resource":
		return p.Azscope.Schema.ResourceSchemas[r.Type]
	case r.Mode == "data":
		return p.Azscope.Schema.DataSourceSchemas[r.Type]
	}
	return nil
}

// toAdopt lists a module's blocks that azscope serves and azurerm has.
func (p *planner) toAdopt(m *tfconfig.Module) []*tfconfig.Resource {
	return slices.DeleteFunc(slices.Clone(m.Resources), func(r *tfconfig.Resource) bool {
		return p.schemaOf(r) == nil || !isAzurerm(m.SourceOf(r.Provider.Name))
	})
}

// takesPart is true of a module that needs generated files, or calls one that does. Copied provider blocks outlive the
// last adopted block, because the deletes of its objects still need them.
func (p *planner) takesPart(m *tfconfig.Module) bool {
	return slices.ContainsFunc(m.All(), func(m *tfconfig.Module) bool {
		return len(p.toAdopt(m)) > 0 || p.existing[filepath.Join(m.Dir, additionsFile)] != nil && len(blocksToCopy(m)) > 0
	})
}

func isAzurerm(source string) bool {
	return slices.ContainsFunc(tfconfig.CLIs, func(cli tfconfig.CLI) bool { return source == cli.Registry+"/hashicorp/azurerm" })
}

// isAzscope goes by the last part alone, since a private registry may hold azscope under any namespace.
func isAzscope(source string) bool { return strings.HasSuffix(source, "/azscope") }
