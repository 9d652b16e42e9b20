package ids

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/function"
)

// textFunction is a provider function whose arguments are all strings.
type textFunction[Result any] struct {
	name        string
	summary     string
	description string
	parameters  []parameter
	variadic    *parameter
	returns     function.Return
	run         func(*call) Result // Its result is dropped once the call has failed.
}

type parameter struct {
	name        string
	description string
}

func (p parameter) definition() function.Parameter {
	return function.StringParameter{Name: p.name, MarkdownDescription: p.description}
}

func (f textFunction[Result]) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f textFunction[Result]) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{Summary: f.summary, MarkdownDescription: f.description, Return: f.returns}
	for _, p := range f.parameters {
		resp.Definition.Parameters = append(resp.Definition.Parameters, p.definition())
	}
	if f.variadic != nil {
		resp.Definition.VariadicParameter = f.variadic.definition()
	}
}

func (f textFunction[Result]) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	fixed := make([]string, len(f.parameters))
	var rest []string
	var targets []any
	for at := range fixed {
		targets = append(targets, &fixed[at])
	}
	if f.variadic != nil {
		targets = append(targets, &rest)
	}
	if resp.Error = req.Arguments.Get(ctx, targets...); resp.Error != nil {
		return
	}

	c := &call{arguments: slices.Concat(fixed, rest)}
	result := f.run(c)
	if resp.Error = c.failure; resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, result)
	}
}

// call hands out a function's arguments in order, and keeps the first failure with the position at fault.
type call struct {
	arguments []string
	position  int // Of the next argument.
	failure   *function.FuncError
}

// check blames any error on the argument at the position.
func (c *call) check(position int, err error) {
	if err != nil && c.failure == nil {
		c.failure = function.NewArgumentFuncError(int64(position), err.Error())
	}
}

// next parses the next argument. After a failure it parses nothing and returns the zero value.
func next[T any](c *call, parse func(string) (T, error)) (value T) {
	if c.failure == nil {
		var err error
		value, err = parse(c.arguments[c.position])
		c.check(c.position, err)
	}
	c.position++
	return value
}

// remaining parses the variadic arguments.
func remaining[T any](c *call, parse func(string) (T, error)) []T {
	var values []T
	for c.position < len(c.arguments) {
		values = append(values, next(c, parse))
	}
	return values
}
