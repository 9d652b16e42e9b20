package template

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

// functions returns the Terraform functions that a template may call. None depends on the time or the machine.
func (r *Renderer) functions() map[string]function.Function {
	functions := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc,
		"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "floor": stdlib.FloorFunc,
		"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"keys": stdlib.KeysFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc,
		"merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
		"sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),

		"basename":     newFunction(cty.String, basename, cty.String),
		"coalesce":     coalesce,
		"distinct":     newFunction(cty.DynamicPseudoType, distinct, cty.List(cty.DynamicPseudoType)),
		"jsondecode":   newFunction(cty.DynamicPseudoType, r.jsonDecode, cty.String),
		"length":       newFunction(cty.Number, length, cty.DynamicPseudoType),
		"replace":      newFunction(cty.String, replace, cty.String, cty.String, cty.String),
		"file":         newFunction(cty.String, r.file, cty.String),
		"fileexists":   newFunction(cty.Bool, r.fileExists, cty.String),
		"templatefile": newFunction(cty.String, r.templateFile, cty.String, cty.DynamicPseudoType),
	}
	for name, f := range functions {
		functions[name] = r.meter.limit(f, costs[name])
	}
	functions["can"], functions["try"] = tryfunc.CanFunc, tryfunc.TryFunc // They take expressions, which are metered.
	return functions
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
	if pattern, ok := cutSlashes(args[1].AsString()); ok {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func cutSlashes(search string) (pattern string, ok bool) {
	if len(search) < 2 || search[0] != '/' || search[len(search)-1] != '/' {
		return "", false
	}
	return search[1 : len(search)-1], true
}

// distinct gives what cty's does, which compares every pair of elements.
func distinct(args []cty.Value) (cty.Value, error) {
	var kept []cty.Value
	seen := map[string]bool{}
	for _, element := range args[0].AsValueSlice() {
		key, err := stdlib.JSONEncode(element)
		if err != nil {
			return cty.NilVal, err
		}
		if !seen[key.AsString()] {
			seen[key.AsString()], kept = true, append(kept, element)
		}
	}
	if len(kept) == 0 {
		return args[0], nil
	}
	return cty.ListVal(kept), nil
}

func (r *Renderer) jsonDecode(args []cty.Value) (cty.Value, error) {
	value, _, err := document.DecodeJSON([]byte(args[0].AsString()))
	r.meter.failIf(document.IsPastLimit(err), fmt.Errorf("in the JSON given to jsondecode, %w", err))
	return fromJSON(value), err
}
