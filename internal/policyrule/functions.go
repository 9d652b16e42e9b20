package policyrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// function is a template function that a rule may call.
type function struct {
	name  string
	takes []argument
	// optional arguments at the end may be left out, and a variadic function repeats its last.
	optional int
	variadic bool
	// needsResource marks a function that has no meaning outside the evaluation of a resource.
	needsResource bool
	call          func(e *evaluator, args []value) (value, error)
}

// argument is what one argument may be.
type argument struct {
	noun    string
	accepts func(value) bool
}

func kinds(noun string, accepted ...policyjson.Kind) argument {
	return argument{noun, func(v value) bool { return slices.Contains(accepted, v.Kind()) }}
}

// Null passes for an empty string almost everywhere.
var (
	anything    = argument{"anything", func(value) bool { return true }}
	anInteger   = argument{"an integer", func(v value) bool { _, ok := integerOf(v); return ok }}
	aBoolean    = kinds("a boolean", policyjson.Bool)
	aString     = kinds("a string", policyjson.String, policyjson.Null)
	aSequence   = kinds("a string or an array", policyjson.String, policyjson.Null, policyjson.Array)
	aCollection = kinds("an array or an object", policyjson.Array, policyjson.Object)
	aContainer  = kinds("a string, an array or an object", policyjson.String, policyjson.Null, policyjson.Array, policyjson.Object)
	aKey        = argument{"a string or an integer", func(v value) bool { return v.Kind() == policyjson.String || anInteger.accepts(v) }}
)

// pure describes a function of its arguments alone.
func pure(name string, call func(args []value) (value, error), takes ...argument) *function {
	return &function{name: name, takes: takes, call: func(_ *evaluator, args []value) (value, error) { return call(args) }}
}

// total describes a pure function that cannot fail.
func total(name string, call func(args []value) value, takes ...argument) *function {
	return pure(name, func(args []value) (value, error) { return call(args), nil }, takes...)
}

func (f *function) repeating() *function    { f.variadic = true; return f }
func (f *function) lastOptional() *function { f.optional = 1; return f }

// functions are keyed by their names in lower case.
var functions = func() map[string]*function {
	byName := map[string]*function{}
	for _, f := range slices.Concat(ruleFunctions(), contextFunctions(), logicFunctions(), numberFunctions(), stringFunctions(),
		encodingFunctions(), collectionFunctions()) {
		byName[strings.ToLower(f.name)] = f
	}
	return byName
}()

func ruleFunctions() []*function {
	return []*function{
		{name: "parameters", takes: []argument{aString}, call: func(e *evaluator, args []value) (value, error) {
			e.spendOn(args[0].Text())
			return e.parameter(args[0].Text())
		}},
		{name: "field", takes: []argument{aString}, needsResource: true, call: readField},
		{name: "current", takes: []argument{aString}, optional: 1, needsResource: true, call: current},
		pure("addDays", addDays, aString, anInteger),
		pure("ipRangeContains", ipRangeContains, aString, aString),
	}
}

func functionNames() []string {
	names := make([]string, 0, len(functions))
	for _, f := range functions {
		names = append(names, f.name)
	}
	return names
}

// templateOnly are the template functions that Azure's documentation bars from a rule, beside list* and users' own.
var templateOnly = []string{
	"copyIndex", "dateTimeAdd", "dateTimeFromEpoch", "dateTimeToEpoch", "deployment", "environment", "extensionResourceId",
	"lambda", "lambdaVariables", "managementGroup", "newGuid", "pickZones", "providers", "reference", "resourceId",
	"subscriptionResourceId", "tenant", "tenantResourceId", "variables",
}

func isForbidden(name string) bool {
	return spelling(templateOnly, name) != "" || hasPrefixFold(name, "list") || strings.Contains(name, ".")
}

func (f *function) takesCount(n int) bool {
	return n >= len(f.takes)-f.optional && (f.variadic || n <= len(f.takes))
}

func (f *function) describeCount(given int) string {
	wanted := fmt.Sprint(len(f.takes) - f.optional)
	if f.variadic {
		wanted += " or more"
	} else if f.optional > 0 {
		wanted += fmt.Sprint(" or ", len(f.takes))
	}
	return fmt.Sprintf("the number of arguments to %s() must be %s, but is %d", f.name, wanted, given)
}

func (f *function) checkArguments(args []value) error {
	for i, arg := range args {
		if err := f.checkArgument(i, arg); err != nil {
			return err
		}
	}
	return nil
}

func (f *function) checkArgument(i int, arg value) error {
	if wanted := f.takes[min(i, len(f.takes)-1)]; !wanted.accepts(arg) {
		return fmt.Errorf("argument %d of %s() must be %s, but is %s", i+1, f.name, wanted.noun, arg.Kind())
	}
	return nil
}

func str(s string) value    { return policyjson.NewString(s) }
func boolean(b bool) value  { return policyjson.NewBool(b) }
func integer(n int) value   { return policyjson.NewInteger(int64(n)) }
func isTrue(v value) bool   { return v.Scalar() == "true" }
func int64Of(v value) int64 { n, _ := integerOf(v); return n }
