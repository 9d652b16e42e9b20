package template

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

const maxIncludeDepth = 8

// functions returns the Terraform functions that a template may call. None depends on the time or the machine.
func (r *Renderer) functions() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc,
		"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "floor": stdlib.FloorFunc,
		"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"keys": stdlib.KeysFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc,
		"merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
		"sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc, "upper": stdlib.UpperFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),

		"basename":     newFunction(cty.String, basename, cty.String),
		"coalesce":     coalesce,
		"length":       newFunction(cty.Number, length, cty.DynamicPseudoType),
		"replace":      newFunction(cty.String, replace, cty.String, cty.String, cty.String),
		"file":         newFunction(cty.String, r.file, cty.String),
		"fileexists":   newFunction(cty.Bool, r.fileExists, cty.String),
		"templatefile": newFunction(cty.String, r.templateFile, cty.String, cty.DynamicPseudoType),
	}
}

func newFunction(result cty.Type, call func([]cty.Value) (cty.Value, error), parameters ...cty.Type) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	}
	for i, typ := range parameters {
		spec.Params = append(spec.Params, function.Parameter{Name: fmt.Sprint("argument ", i+1), Type: typ})
	}
	return function.New(spec)
}

func basename(args []cty.Value) (cty.Value, error) {
	return cty.StringVal(path.Base(args[0].AsString())), nil
}

// coalesce skips empty strings as well as null, as Terraform's does and cty's does not.
var coalesce = function.New(&function.Spec{
	VarParam: stdlib.CoalesceFunc.VarParam(),
	Type:     stdlib.CoalesceFunc.ReturnTypeForValues,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		return stdlib.Coalesce(slices.DeleteFunc(slices.Clone(args), cty.StringVal("").RawEquals)...)
	},
})

// length also measures strings and objects, as Terraform's does.
func length(args []cty.Value) (cty.Value, error) {
	switch typ := args[0].Type(); {
	case typ == cty.String:
		return stdlib.Strlen(args[0])
	case typ.IsObjectType():
		return cty.NumberIntVal(int64(len(typ.AttributeTypes()))), nil
	}
	return stdlib.Length(args[0])
}

// replace reads a search string between slashes as a regular expression, as Terraform's does.
func replace(args []cty.Value) (cty.Value, error) {
	if search := args[1].AsString(); len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func (r *Renderer) file(args []cty.Value) (cty.Value, error) {
	content, err := r.folders.ReadFile(args[0].AsString())
	return cty.StringVal(string(content)), err
}

func (r *Renderer) fileExists(args []cty.Value) (cty.Value, error) {
	_, err := r.folders.ReadFile(args[0].AsString())
	if errors.Is(err, fs.ErrNotExist) {
		return cty.False, nil
	}
	return cty.True, err
}

func (r *Renderer) templateFile(args []cty.Value) (cty.Value, error) {
	name, variables := args[0].AsString(), args[1]
	if !variables.Type().IsObjectType() && !variables.Type().IsMapType() {
		return cty.NilVal, errors.New("the variables must be a map")
	}
	if slices.Contains(r.including, name) || len(r.including) == maxIncludeDepth {
		return cty.NilVal, fmt.Errorf("%q includes itself, or templates nest more than %d deep", name, maxIncludeDepth)
	}
	content, err := r.folders.ReadFile(name)
	if err != nil {
		return cty.NilVal, err
	}
	included, diagnostics := r.parseTemplate(content, name)
	if diagnostics.HasErrors() {
		return cty.NilVal, fmt.Errorf("%s: %w", name, describe(diagnostics))
	}
	r.including = append(r.including, name)
	rendered, err := included.evaluate(&hcl.EvalContext{Variables: variables.AsValueMap(), Functions: r.scope.Functions})
	r.including = r.including[:len(r.including)-1]
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", name, err)
	}
	return cty.StringVal(rendered), nil
}
