package policyrule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Definition is the parts of a policy definition that say what it does.
type Definition struct {
	// Mode is Indexed if it is empty.
	Mode       string
	Rule       policyjson.Value
	Parameters policyjson.Value
}

// DefinitionOf reads Azure's JSON, with or without "properties" around it.
func DefinitionOf(v policyjson.Value) Definition {
	if v.Has("properties") {
		v = v.Get("properties")
	}
	return Definition{Mode: v.Get("mode").Text(), Rule: v.Get("policyRule"), Parameters: v.Get("parameters")}
}

func (d Definition) isIndexed() bool { return d.Mode == "" || strings.EqualFold(d.Mode, "Indexed") }

// isResourceManager is false for a mode such as Microsoft.Kubernetes.Data, whose rules another service evaluates.
func (d Definition) isResourceManager() bool {
	return d.isIndexed() || strings.EqualFold(d.Mode, "All")
}

// Policy is a parsed definition. It may evaluate many resources at once.
type Policy struct {
	definition Definition
	rule       *rule
	// applicability picks the leaves that decide whether the rule applies to a resource.
	applicability            func(*condition) bool
	readsLocation, testsType bool
}

// Parse fails for a rule that is malformed or past Azure's limits. Check finds more than that.
func Parse(d Definition) (*Policy, error) {
	r, problems := parseRule(d.Rule, d.isResourceManager())
	if errs := problems.Errors(); len(errs) > 0 {
		return nil, errors.New(strings.Join(errs, "\n"))
	}
	return &Policy{definition: d, rule: r, applicability: applicabilityOf(r), readsLocation: readsLocation(r), testsType: r.tests(typeField)}, nil
}

// Input is a resource, and whatever else a rule may ask about.
type Input struct {
	Resource policyjson.Value
	// Parameters maps names to plain values. Defaults fill the rest.
	Parameters policyjson.Value
	Aliases    Aliases
	// Related is an array of what an existence check would find. It is absent where that is not known.
	Related policyjson.Value
	Context Context
}

// Result is a resource's state under a rule.
type Result string

// The results. Error is an evaluation that fails in Azure too, and Unknown one that needs more input.
const (
	Compliant     Result = "compliant"
	NonCompliant  Result = "non_compliant"
	NotApplicable Result = "not_applicable"
	Error         Result = "error"
	Unknown       Result = "unknown"
)

// Verdict is what a rule makes of a resource.
type Verdict struct {
	Result Result
	// Effect has its documented spelling. It is "" if it could not be evaluated.
	Effect string
	// Denied is set where Azure would refuse the request.
	Denied  bool
	Reasons []Reason
}

// CheckParameters refuses plain values that no assignment of the policy could hold.
func (p *Policy) CheckParameters(values policyjson.Value) error {
	if !isMissing(values) && values.Kind() != policyjson.Object {
		return fmt.Errorf("expected an object of values by name, but this is %s", values.Kind())
	}
	if len(values.Fields()) > maxParameters {
		return fmt.Errorf("there are more than the %d that Azure allows even a set", maxParameters)
	}
	declarations := p.definition.Parameters
	var used []string
	if declarations.IsEmpty() && !values.IsEmpty() { // A bare rule declares its parameters by using them.
		used = RuleUsage(p.definition.Rule).names
	}
	for _, f := range values.Fields() {
		declared := declarations.Get(f.Key)
		if declared.IsZero() && spelling(used, f.Key) == "" {
			return errors.New(noSuchParameter(f.Key, slices.Concat(declarations.Keys(), used)))
		}
		if problem := checkValue(f.Key, declared, f.Value); problem != nil {
			if len(f.Value.Fields()) == 1 && f.Value.Has(valueKey) {
				problem.Message += ` Give the plain value, with no {"value": ...} around it.`
			}
			return errors.New(problem.Message)
		}
	}
	return nil
}

// Evaluate judges a resource. It fails only for an input that would take too long.
func (p *Policy) Evaluate(in Input) (Verdict, error) {
	r := newResource(in.Resource, "")
	e := &evaluator{aliases: in.Aliases, context: in.Context, evaluated: r, subject: r}
	e.parameter = func(name string) (value, error) {
		if given := e.get(in.Parameters, name); !isMissing(given) {
			return given, nil
		}
		declarations := p.definition.Parameters
		declared := e.get(declarations, name)
		switch fallback := e.get(declared, "defaultValue"); {
		case declared.IsZero() && !declarations.IsEmpty():
			e.spend(len(declarations.Fields()) * len(abridge(name))) // The search for the nearest name.
			return value{}, lacks("%s Correct the rule, or declare it.", noSuchParameter(name, declarations.Keys()))
		case isMissing(fallback):
			return value{}, lacks("The parameter %s has no default. Supply it in options.parameters.", quote(name))
		case isCall(fallback):
			return value{}, lacks("The default of the parameter %s is an expression. Supply its value in options.parameters.", quote(name))
		default:
			return fallback, nil
		}
	}
	v := (&judgement{evaluator: e, Policy: p, related: in.Related}).verdict()
	if e.exhausted() {
		return Verdict{}, errTooMuchWork
	}
	v.Reasons = describeAll(e.reasons)
	return v, nil
}
