package policyrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

const integerType = "Integer"

var (
	parameterTypes = []string{"String", "Array", "Object", "Boolean", integerType, "Float", "DateTime"}
	parameterKinds = map[string]policyjson.Kind{
		"String": policyjson.String, "Array": policyjson.Array, "Object": policyjson.Object, "Boolean": policyjson.Bool,
		integerType: policyjson.Number, "Float": policyjson.Number, "DateTime": policyjson.String,
	}
	declarationKeys = []string{typeField, "defaultValue", "allowedValues", "metadata", "schema"}
)

// CheckDeclarations finds what is wrong with the parameters that a definition or set declares.
func CheckDeclarations(declarations policyjson.Value) Problems {
	var p parser
	for _, f := range declarations.Fields() {
		at := top.key(f.Key)
		found, _ := p.object(f.Value, at, "a parameter", declarationKeys)
		written, fallback, allowed := found.get(typeField), found.get("defaultValue"), found.get("allowedValues")
		switch name := written.value.Text(); {
		case name == "": // policyjson.UntypedParameters reports it.
		case spelling(parameterTypes, name) == "":
			p.problems.errorf(written.at, "%s is not a parameter type.%s", quote(name), nearest(name, parameterTypes))
		case !isMissing(allowed.value) && allowed.value.Kind() != policyjson.Array:
			p.problems.errorf(allowed.at, "Expected an array, but this is %s.", allowed.value.Kind())
		default:
			if mismatch := typeMismatch(f.Value, fallback.value); mismatch != "" {
				// A built-in set has [] as the default of a String.
				p.problems.add(fallback.at, fallback.value.IsEmpty(), "The parameter %s, but its default is %s.", declaredAs(f.Key, f.Value), mismatch)
			} else if !isAllowed(fallback.value, allowed.value) {
				p.problems.warnf(fallback.at, "The default is not among the allowedValues, which Azure compares with case.")
			}
		}
	}
	return p.problems
}

// typeOf is "" for a type that Azure lacks.
func typeOf(declaration value) string {
	return spelling(parameterTypes, declaration.Get(typeField).Text())
}
func kindOf(declaration value) policyjson.Kind { return parameterKinds[typeOf(declaration)] }

func declaredAs(name string, declaration value) string {
	return quote(name) + " has the type " + typeOf(declaration)
}

// typeMismatch says what a value is, if it does not fit the declared type. Otherwise it is "".
func typeMismatch(declaration, v value) string {
	switch declared := typeOf(declaration); {
	case declared == "" || isMissing(v) || isCall(v):
	case v.Kind() != parameterKinds[declared]:
		return v.Kind().String()
	case declared == integerType && floatOf(v) != float64(int64(floatOf(v))) && !anInteger.accepts(v):
		return "a number that is not an integer"
	}
	return ""
}

// CheckType describes how a plain value does not fit its parameter's type, or returns nil. It is a warning where one
// scalar stands for another, which Azure may convert.
func CheckType(name string, declaration, v policyjson.Value) *Problem {
	mismatch := typeMismatch(declaration, v)
	if mismatch == "" {
		return nil
	}
	return &Problem{
		Warning: kindOf(declaration) < policyjson.Array && (!isCompound(v) || v.IsEmpty()),
		Message: fmt.Sprintf("The parameter %s, but is given %s.", declaredAs(name, declaration), mismatch),
	}
}

func checkValue(name string, declaration, v value) *Problem {
	if problem := CheckType(name, declaration, v); problem != nil {
		return problem
	}
	if allowed := declaration.Get("allowedValues"); !isAllowed(v, allowed) {
		return &Problem{Message: fmt.Sprintf("The parameter %s does not allow the value given. It allows, in this letter case, %s.",
			quote(name), abridge(allowed.String()))}
	}
	return nil
}

// CheckParameterValues describes, a sentence each, what Azure would refuse in the values passed to a definition or set.
func CheckParameterValues(declarations, values policyjson.Value) []string {
	var problems []string
	for _, f := range values.Fields() {
		if declared := declarations.Get(f.Key); declared.IsZero() {
			problems = append(problems, noSuchParameter(f.Key, declarations.Keys()))
		} else if problem := checkValue(f.Key, declared, f.Value.Get(valueKey)); problem != nil {
			problems = append(problems, problem.Message)
		}
	}
	for _, f := range declarations.Fields() {
		if isMissing(f.Value.Get("defaultValue")) && !values.Has(f.Key) {
			problems = append(problems, fmt.Sprintf("The parameter %s has no default, and is given no value.", quote(f.Key)))
		}
	}
	return problems
}

// CheckReference is CheckParameterValues for a set's reference. Azure also checks the defaults that the set passes on.
func CheckReference(reference policyjson.Reference, setDeclarations, declarations policyjson.Value) []string {
	values := ResolveParameterValues(reference, setDeclarations, value{})
	problems := CheckParameterValues(declarations, values)
	for _, f := range values.Fields() {
		name, passedOn := SoleParameter(f.Value.Get(valueKey))
		given, wanted := setDeclarations.Get(name), declarations.Get(f.Key)
		if passedOn && kindOf(given) != kindOf(wanted) && kindOf(given) != policyjson.Absent && kindOf(wanted) != policyjson.Absent {
			problems = append(problems, fmt.Sprintf("The parameter %s, but the set's %s.", declaredAs(f.Key, wanted), declaredAs(name, given)))
		}
	}
	return problems
}

// CheckEffectOverride describes why an assignment cannot give the definition this effect, or is "". With no rule, it
// checks only that there is such an effect.
func (d Definition) CheckEffectOverride(effect string) string {
	if spelling(effects, effect) == "" {
		return "Its value is not a known effect." + nearest(effect, resourceManagerEffects)
	}
	name, _ := SoleParameter(d.Rule.Get("then", "effect"))
	allowed := d.Parameters.Get(name, "allowedValues")
	if allowed.IsEmpty() || slices.ContainsFunc(allowed.Items(), func(v value) bool { return strings.EqualFold(v.Text(), effect) }) {
		return ""
	}
	return fmt.Sprintf("The parameter %s does not allow its effect. It allows %s.", quote(name), abridge(allowed.String()))
}

func noSuchParameter(name string, declared []string) string {
	return fmt.Sprintf("There is no parameter %s.%s", quote(name), suggest.Hint(abridge(name), declared))
}

// isAllowed accepts an array that is listed whole, as well as one whose every element is listed.
func isAllowed(v, allowed value) bool {
	if len(allowed.Items()) == 0 || isMissing(v) || holdsString(v, isExpression) {
		return true
	}
	listed := map[string]bool{}
	for _, item := range allowed.Items() {
		listed[identity(item)] = true
	}
	return listed[identity(v)] ||
		v.Kind() == policyjson.Array && !slices.ContainsFunc(v.Items(), func(item value) bool { return !listed[identity(item)] })
}
