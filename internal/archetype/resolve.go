// Package archetype turns CAF and ALZ libraries, a hierarchy and overrides into the policies and roles of each
// management group. It works offline, and every input either takes effect or is reported as a Problem.
//
// The package library loads the files, and the decoders here say what they mean. Resolve builds the hierarchy and
// then places each group's archetypes, parents first, so that a group can see what is held above it.
package archetype

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
)

// Format is the convention that a library file follows.
type Format = library.Format

// The two library formats.
const (
	CAF = library.CAF
	ALZ = library.ALZ
)

// Place, Problem and Problems say what Resolve found wrong, and where.
type (
	Place    = document.Place
	Problem  = document.Problem
	Problems = document.Problems
)

// Input holds the arguments of the azscope_archetypes data source. The free-form ones are JSON, and may be empty.
type Input struct {
	Libraries           []string        `json:"libraries"`
	Hierarchy           json.RawMessage `json:"hierarchy"`
	Architecture        string          `json:"architecture"`
	ParentID            string          `json:"parent_id"`
	DefaultLocation     string          `json:"default_location"`
	TemplateVariables   json.RawMessage `json:"template_variables"`
	PolicyDefaultValues json.RawMessage `json:"policy_default_values"`
	RoleNaming          Format          `json:"role_naming"`
	Overrides           json.RawMessage `json:"overrides"`
	FailOnPlaceholders  bool            `json:"fail_on_placeholders"`
}

// resolver is the state of one call to Resolve.
type resolver struct {
	problems   document.ProblemSet
	location   string
	roleNaming Format
	libraries  *library.Loader
	groups     *hierarchy
	catalog    catalog
	defaults   map[string][]parameter         // By lower-case assignment name.
	routed     map[string]map[string][]string // The default values' names, by lower-case assignment and parameter.
	overrides  map[*group][]*override         // In the order they apply.
	read       map[setValues]map[string]bool  // Caches parametersRead.
	used       map[Problem]bool               // See reportUnlessUsed.
	missing    missingValues
	checked    map[*policy]bool
	result     *Result

	failOnPlaceholders bool
}

// Resolve returns what each group holds, and every problem found, sorted. The result is nil if any is an error.
func Resolve(in Input) (*Result, Problems) {
	r := &resolver{
		problems: document.ProblemSet{}, read: map[setValues]map[string]bool{}, used: map[Problem]bool{}, checked: map[*policy]bool{},
		missing: missingValues{byKey: map[string][]string{}, others: map[string][]string{}}, result: newResult(), failOnPlaceholders: in.FailOnPlaceholders,
	}
	r.readOptions(in)
	variables := r.argument("template_variables", in.TemplateVariables)
	r.libraries = library.Open(library.Options{Folders: in.Libraries, Location: r.location, TemplateVariables: variables}, r.problems)
	defer r.libraries.Close()

	r.groups = r.readHierarchy(in)
	r.buildCatalog()
	routes := r.routeDefaults(r.argument("policy_default_values", in.PolicyDefaultValues))
	overrides := r.readOverrides(r.argument("overrides", in.Overrides))

	for _, g := range r.groups.ordered {
		r.place(g)
	}

	r.checkOverridesUsed(overrides)
	r.checkRoutesUsed(routes)
	r.checkSettingsUsed()
	r.checkChangesUsed()
	r.reportMissingValues()
	r.libraries.CheckUsage()

	problems := r.problems.Sorted()
	if problems.HasError() {
		return nil, problems
	}
	return r.result, problems
}

var regionName = regexp.MustCompile(`^[a-z0-9]*$`)

// regionOf turns a display name, such as West Europe, into a region's name.
func regionOf(location string) string { return fold(strings.Join(strings.Fields(location), "")) }

func (r *resolver) readOptions(in Input) {
	r.location = regionOf(in.DefaultLocation)
	if !regionName.MatchString(r.location) {
		r.problems.Errorf(Place{Source: "default_location"}, "%q is not the name of a region, such as westeurope.", in.DefaultLocation)
		r.location = "westeurope" // Keeps the fault out of every file that mentions the location.
	}
	r.roleNaming = Format(strings.ToLower(string(in.RoleNaming)))
	if r.roleNaming != "" && r.roleNaming != CAF && r.roleNaming != ALZ {
		r.problems.Errorf(Place{Source: "role_naming"}, "%q is neither %q nor %q.", in.RoleNaming, CAF, ALZ)
	}
}

// argument parses one of the free-form inputs.
func (r *resolver) argument(name string, content json.RawMessage) document.Node {
	if len(content) == 0 {
		return document.Root(nil, name, r.problems)
	}
	value, err := document.ParseJSON(content)
	if err != nil {
		r.problems.Errorf(Place{Source: name}, "The value cannot be read: %v.", err)
	}
	return document.Root(value, name, r.problems)
}
