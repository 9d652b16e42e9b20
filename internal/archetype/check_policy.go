package archetype

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// This file checks what is placed on a group. A library's other definitions never reach Azure.

func (r *resolver) checkDefinition(d *definition) {
	if !r.checked[&d.policy] && d.ruleJSON != "" {
		r.report(d.ruleAt, policyrule.Definition{Mode: d.mode, Rule: d.rule, Parameters: d.declarations}.Check().Problems...)
	}
	r.checkDeclarations(&d.policy)
}

func (r *resolver) checkDeclarations(p *policy) {
	if !r.checked[p] {
		r.checked[p] = true
		r.report(p.declaredAt, policyrule.CheckDeclarations(p.declarations)...)
	}
}

// checkReference checks the values that a set passes to a definition from a library, its own defaults included.
func (r *resolver) checkReference(s *policySet, ref definitionReference, to target) {
	if to.policy == nil || r.checked[&s.policy] {
		return
	}
	for _, f := range ref.parameters.Fields() {
		at := Place{Source: ref.parametersAt.Source, Path: ref.parametersAt.Path + "." + f.Key}
		r.checkType(at, f.Key, to.policy.declarations.Get(f.Key), policyrule.Resolve(f.Value.Get("value"), s.declarations, policyjson.Value{}))
	}
}

// checkType leaves the allowed values to the plan, which sees what has replaced placeholders and late values.
func (r *resolver) checkType(at Place, name string, declaration, value policyjson.Value) {
	if problem := policyrule.CheckType(name, declaration, value); problem != nil && !IsLate(value.Text()) {
		r.report(at, *problem)
	}
}

func (r *resolver) report(within Place, problems ...policyrule.Problem) {
	for _, p := range problems {
		at := Place{Source: within.Source, Path: strings.Trim(within.Path+"."+p.Place, ".")}
		r.problems.Add(Problem{Place: at, Warning: p.Warning, Message: p.Message})
	}
}
